package importers

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"onoff/internal/input"
)

// Limits on an XML file from the end of one record, such as a mutation, to the
// end of the next. The decoder holds a whole text, and each open tag, in memory.
const (
	maxRecordBytes = 128 << 20
	maxRecordTags  = 4 << 20
)

// An xmlFile is a report that is read a record at a time.
type xmlFile struct {
	*xml.Decoder
	path        string
	text        io.Reader
	bytes, tags int // since the last record
}

func (f *xmlFile) Read(p []byte) (int, error) {
	n, err := f.text.Read(p)
	f.bytes, f.tags = f.bytes+n, f.tags+bytes.Count(p[:n], []byte("<"))
	if f.bytes > maxRecordBytes || f.tags > maxRecordTags {
		return 0, f.errorf("more than the limit of %d MiB or %d tags for one test or mutant", maxRecordBytes>>20, maxRecordTags)
	}
	return n, err
}

// errOtherXML is returned for a file whose root is not the one asked for.
var errOtherXML = errors.New("another kind of XML")

// walkXML calls visit at the start of each element of a file whose root is one
// of roots. visit reports whether the element was a record, which it has read.
func walkXML(path string, roots []string, visit func(*xmlFile, xml.StartElement) (bool, error)) error {
	text, err := input.Open(path)
	if err != nil {
		return err
	}
	defer text.Close()
	f := &xmlFile{path: path, text: text}
	f.Decoder = xml.NewDecoder(f)
	f.CharsetReader = declaredCharset
	for rooted := false; ; {
		token, err := f.Token()
		if errors.Is(err, io.EOF) && rooted {
			return nil
		}
		start, isStart := token.(xml.StartElement)
		if errors.Is(err, io.EOF) || isStart && !rooted && !slices.Contains(roots, start.Name.Local) {
			return errOtherXML
		}
		if isStart {
			var whole bool
			if whole, err = visit(f, start); whole {
				f.bytes, f.tags = 0, 0
			}
			rooted = true
		}
		if err != nil {
			return f.explain(err)
		}
	}
}

// declaredCharset decodes what Java tools declare on Windows. UTF-16 has been
// decoded already.
func declaredCharset(name string, text io.Reader) (io.Reader, error) {
	if name = strings.ToLower(name); name == "iso-8859-1" || strings.HasSuffix(name, "1252") {
		return charmap.Windows1252.NewDecoder().Reader(text), nil
	}
	return text, nil
}

func (f *xmlFile) line() int {
	line, _ := f.InputPos()
	return line
}

func (f *xmlFile) errorf(format string, args ...any) error {
	return input.Errorf(f.path, f.line(), format, args...)
}

func (f *xmlFile) explain(err error) error {
	if _, ours := errors.AsType[*input.Error](err); ours {
		return err
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return f.errorf("this is not well-formed XML: %s", syntax.Msg)
	}
	return f.errorf("%v", err)
}
