package tomlfile

import (
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lineIndex finds the line of every value. The decoding library cannot: it
// keeps one position for a key however many [[tables]] have it.
type lineIndex struct {
	newlines []int
	lines    map[string]int
	entries  map[string]int // by path, how many [[path]] tables have been seen
}

func indexLines(text []byte) map[string]int {
	index := lineIndex{lines: map[string]int{}, entries: map[string]int{}}
	for offset, b := range text {
		if b == '\n' {
			index.newlines = append(index.newlines, offset)
		}
	}
	var parser unstable.Parser
	parser.Reset(text)
	table := ""
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			index.value(index.key(table, node), node.Value())
		} else {
			table = index.key("", node)
		}
	}
	return index.lines
}

// key records each part of a node's dotted key, and returns the whole path.
func (x *lineIndex) key(path string, node *unstable.Node) string {
	for parts := node.Key(); parts.Next(); {
		path = child(path, string(parts.Node().Data))
		x.record(path, parts.Node())
		if node.Kind == unstable.ArrayTable && parts.IsLast() {
			x.entries[path]++
		}
		if n := x.entries[path]; n > 0 {
			path = child(path, strconv.Itoa(n-1))
			x.record(path, parts.Node())
		}
	}
	return path
}

func (x *lineIndex) value(path string, node *unstable.Node) {
	x.record(path, node)
	for i, children := 0, node.Children(); children.Next(); i++ {
		if member := children.Node(); member.Kind == unstable.KeyValue {
			x.value(x.key(path, member), member.Value())
		} else {
			x.value(child(path, strconv.Itoa(i)), member)
		}
	}
}

func (x *lineIndex) record(path string, node *unstable.Node) {
	if _, seen := x.lines[path]; !seen && node.Raw.Length > 0 {
		before, _ := slices.BinarySearch(x.newlines, int(node.Raw.Offset))
		x.lines[path] = before + 1
	}
}
