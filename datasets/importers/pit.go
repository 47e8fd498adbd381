package importers

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strings"

	"onoff/datasets"
	"onoff/internal/input"
)

// pitMutation is a <mutation> of PIT's mutations.xml.
type pitMutation struct {
	Status     string   `xml:"status,attr"`
	Class      string   `xml:"mutatedClass"`
	Method     string   `xml:"mutatedMethod"`
	Descriptor string   `xml:"methodDescription"`
	Line       string   `xml:"lineNumber"`
	Mutator    string   `xml:"mutator"`
	Index      []string `xml:"index"`
	Indexes    []string `xml:"indexes>index"`
	Killing    *string  `xml:"killingTests"` // only in a full matrix
	Succeeding string   `xml:"succeedingTests"`
	Covering   string   `xml:"coveringTests"` // only from newer versions
}

type pitReader struct {
	*Import
	names  distinctNames
	left   leftOut
	fileOf map[string]int // for each mutant, the report that holds it
	file   int
}

// readPIT reads one report, or one for each module of a project.
func readPIT(im *Import) error {
	paths, err := filesUnder(im.request.Paths, "*mutations.xml")
	if err != nil {
		return err
	}
	r := pitReader{Import: im, names: distinctNames{}, left: leftOut{}, fileOf: map[string]int{}}
	for ; r.file < len(paths); r.file++ {
		err := walkXML(paths[r.file], []string{"mutations"}, r.visit)
		if errors.Is(err, errOtherXML) {
			return input.Errorf(paths[r.file], 0, "this is not PIT's mutations.xml: run PIT with outputFormats=XML and fullMutationMatrix=true")
		}
		if err != nil {
			return err
		}
	}
	im.noteLeftOut(r.left)
	return nil
}

func (r *pitReader) visit(f *xmlFile, start xml.StartElement) (bool, error) {
	if start.Name.Local != "mutation" {
		return false, nil
	}
	var m pitMutation
	line := f.line()
	if err := f.DecodeElement(&m, &start); err != nil {
		return true, err
	}
	if m.Killing == nil {
		return true, input.Errorf(f.path, line, "the report names only each mutant's first killer, so it is not a fault matrix: "+
			"run PIT again with fullMutationMatrix=true and outputFormats=XML")
	}
	if len(r.names) >= datasets.MaxFaults {
		return true, input.Errorf(f.path, line, "more than the limit of %d mutants", datasets.MaxFaults)
	}
	name := m.name()
	if file, seen := r.fileOf[name+m.Descriptor]; seen && file != r.file {
		return true, input.Errorf(f.path, line, "mutant %s is also in an earlier report: give one run's reports only", name)
	}
	r.fileOf[name+m.Descriptor] = r.file
	killers := r.appendTests(nil, *m.Killing)
	reaches := r.appendTests(killers[:len(killers):len(killers)], m.Succeeding)
	if m.Covering != "" {
		reaches = r.appendTests(nil, m.Covering)
	}
	survived := m.Status == "SURVIVED" || m.Status == "NO_COVERAGE"
	r.addMutant(mutant{r.names.next(name), m.Status, survived, killers, reaches}, r.left)
	return true, r.withinLimits(f.path, line)
}

// name stands in for an id, which PIT's mutants lack.
func (m *pitMutation) name() string {
	mutator := strings.TrimSuffix(m.Mutator[strings.LastIndex(m.Mutator, ".")+1:], "Mutator")
	name := fmt.Sprintf("%s.%s:%s:%s:%s", m.Class, m.Method, m.Line, mutator, strings.Join(append(m.Index, m.Indexes...), "+"))
	return strings.Join(strings.Fields(name), "")
}

// appendTests adds the tests of a list that | separates.
func (r *pitReader) appendTests(tests []int32, list string) []int32 {
	for list != "" {
		end := pitNameEnd(list)
		if name := strings.TrimSpace(list[:end]); name != "" {
			tests = append(tests, r.Test(name))
		}
		list = list[min(end+1, len(list)):]
	}
	return tests
}

// pitNameEnd finds the | that ends a list's first name. PIT does not escape one
// inside a name's [parameters], but only a separator has a class after it.
func pitNameEnd(list string) int {
	end, open := 0, 0
	for part := range strings.SplitSeq(list, "|") {
		if end > 0 && (open <= 0 || startsWithClass(part)) {
			break
		}
		end += len(part) + 1
		open += strings.Count(part, "[") - strings.Count(part, "]")
	}
	return end - 1
}

func startsWithClass(text string) bool {
	word, _, dotted := strings.Cut(strings.TrimSpace(text), ".")
	return dotted && word != "" && word[0] > '9' && !strings.ContainsAny(word, " ,[]()")
}
