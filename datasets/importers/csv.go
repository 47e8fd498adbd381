package importers

import (
	"path/filepath"
	"slices"
	"strings"

	"onoff/datasets"
	"onoff/internal/input"
	"onoff/internal/table"
)

func readCSV(im *Import) error {
	path, err := im.onePath()
	if err != nil {
		return err
	}
	text, err := input.Open(path)
	if err != nil {
		return err
	}
	defer text.Close()
	if err := im.ReadOutcomes(text, path, im.request.Layout); err != nil {
		return err
	}
	for _, pool := range im.Pools() {
		if err := datasets.CheckPoolName(pool.Name, im.request.Strategies); err != nil {
			return input.Errorf(path, 0, "column %q: %v", im.request.Layout.PoolColumn, err)
		}
	}
	return nil
}

// A Part is one of the subjects that a request for many makes.
type Part struct {
	Name    string // of its folder
	Request Request
}

// Parts divides a request for several CSV files, or a folder of them, into one
// for each file. It returns no parts for any other request. A file in a folder
// that has none of the columns that the flags name is some other table, such as
// an index of the data set, and is listed in otherTables.
func Parts(request Request) (parts []Part, otherTables []string, err error) {
	if !strings.EqualFold(request.Format, "csv") || len(request.Paths) == 1 && !isFolder(request.Paths[0]) {
		return nil, nil, nil
	}
	if len(request.Coverage)+len(request.Source) > 0 {
		return nil, nil, input.Errorf("", 0, "--coverage and --source describe one subject, so they need a single CSV file")
	}
	files, err := filesUnder(request.Paths, "*.csv", "*.tsv")
	if err != nil {
		return nil, nil, err
	}
	var matrices []string
	for _, file := range files {
		if slices.Contains(request.Paths, file) || !lacksAll(file, request.Layout.Columns()) {
			matrices = append(matrices, file)
		} else {
			otherTables = append(otherTables, file)
		}
	}
	if len(matrices) == 0 {
		return nil, nil, input.Errorf(request.Paths[0], 0, "no file here has a column named %q", request.Layout.Columns()[0])
	}
	names := subjectNames(matrices)
	if first, second := alike(names); second > 0 {
		return nil, nil, input.Errorf(matrices[second], 0, "would make the subject %q, as %s does: remove or rename one", names[second], matrices[first])
	}
	for i, file := range matrices {
		request.Paths = []string{file}
		parts = append(parts, Part{names[i], request})
	}
	return parts, otherTables, nil
}

// lacksAll is false of a file that cannot be read, so that its import says why.
func lacksAll(path string, columns []string) bool {
	if len(columns) == 0 {
		return false
	}
	rows, err := table.Open(path)
	if err != nil {
		return false
	}
	defer rows.Close()
	return rows.Column(columns...) < 0
}

// subjectNames names each subject by its file, without the words that end every
// file's name: Lang.1.matrix.csv and Time.2.matrix.csv give Lang.1 and Time.2.
// Where names would be alike, the names of the folders go before them.
func subjectNames(files []string) []string {
	names, folders := make([]string, len(files)), make([]string, len(files))
	for i, file := range files {
		names[i], folders[i] = stem(file), filepath.Dir(file)
	}
	for range 4 { // folders
		if _, second := alike(names); second == 0 {
			break
		}
		for i, folder := range folders {
			names[i], folders[i] = strings.TrimLeft(filepath.Base(folder)+"."+names[i], `./\`), filepath.Dir(folder)
		}
	}
	for len(names) > 1 {
		ending := filepath.Ext(names[0])
		differs := func(name string) bool {
			return !strings.HasSuffix(name, ending) || strings.Trim(strings.TrimSuffix(name, ending), ".") == ""
		}
		if ending == "" || strings.ContainsAny(ending, "0123456789") || slices.ContainsFunc(names, differs) {
			break
		}
		for i, name := range names {
			names[i] = strings.TrimSuffix(name, ending)
		}
	}
	return names
}

// alike finds two names that some file systems take for one; second is 0 if there are none.
func alike(names []string) (first, second int) {
	seen := map[string]int{}
	for i, name := range names {
		if first, twice := seen[strings.ToLower(name)]; twice {
			return first, i
		}
		seen[strings.ToLower(name)] = i
	}
	return 0, 0
}
