package mutate

import (
	"bytes"
	"context"
	"encoding/json"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"onoff/datasets/mutate/schema"
)

// A test is a test function, an example, or a fuzz target with its seeds.
type test struct {
	name string
	pkg  *testPackage
}

// A testPackage is a package with tests.
type testPackage struct {
	path, dir string   // dir is relative to the module
	linked    []string // the packages in its test binary
	watched   overlay  // its test files, for the switched build
}

func (t test) id() string { return t.pkg.path + "." + t.name }

// listTests returns all of the module's tests, in the order of "go test".
func (m *module) listTests(ctx context.Context) ([]test, error) {
	const fields = "-json=ImportPath,Dir,ForTest,Deps,TestGoFiles,XTestGoFiles"
	listing, err := m.goCommand(ctx, slices.Concat([]string{"list", "-e", "-test", fields}, m.flags, []string{"./..."})...)
	if err != nil {
		return nil, m.blame(err)
	}
	var tests []test
	byBinary := map[string]*testPackage{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var listed struct {
			ImportPath, Dir, ForTest        string
			Deps, TestGoFiles, XTestGoFiles []string
		}
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		// The packages come first, then their test binaries and the parts of those.
		if pkg := byBinary[listed.ImportPath]; pkg != nil {
			for _, dependency := range listed.Deps {
				path, _, _ := strings.Cut(dependency, " ") // as in "a [a.test]"
				pkg.linked = append(pkg.linked, path)
			}
		} else if listed.ForTest == "" {
			pkg := &testPackage{path: listed.ImportPath, dir: m.relative(listed.Dir), linked: []string{listed.ImportPath}}
			byBinary[pkg.path+".test"] = pkg
			names, err := m.readTests(pkg, slices.Concat(listed.TestGoFiles, listed.XTestGoFiles))
			if err != nil {
				return nil, m.blame(&buildError{err.Error()})
			}
			for _, name := range names {
				tests = append(tests, test{name, pkg})
			}
		}
	}
	return tests, nil
}

var testFunction = regexp.MustCompile(`^(Test|Fuzz)($|\P{Ll})`)

// readTests reads the names of a package's tests from source, since a TestMain
// may print anything under -test.list. Examples without an output comment never run.
func (m *module) readTests(pkg *testPackage, files []string) (names []string, err error) {
	var examples []string
	watched, hasMain := overlay{}, false
	for _, name := range files {
		name = path.Join(pkg.dir, name)
		source, err := os.ReadFile(filepath.Join(m.dir, name))
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		var functions []*ast.FuncDecl
		for _, declaration := range file.Decls {
			switch f, ok := declaration.(*ast.FuncDecl); {
			case !ok || f.Recv != nil || !testFunction.MatchString(f.Name.Name):
			case isTestMain(f):
				hasMain = true
			default:
				names, functions = append(names, f.Name.Name), append(functions, f)
			}
		}
		run := slices.DeleteFunc(doc.Examples(file), func(e *doc.Example) bool { return e.Output == "" && !e.EmptyOutput })
		for _, example := range run {
			examples = append(examples, "Example"+example.Name)
		}
		watched[name] = schema.WatchTests(file, source, functions, run, m.switchesPath())
	}
	if !hasMain { // which decides the outcome, whatever the tests say
		pkg.watched = watched
	}
	// A package and its external tests may share a name, which then runs both.
	seen := map[string]bool{}
	return slices.DeleteFunc(append(names, examples...), func(name string) bool {
		defer func() { seen[name] = true }()
		return seen[name]
	}), nil
}

// isTestMain tells func TestMain(*testing.M) from a test of that name.
func isTestMain(f *ast.FuncDecl) bool {
	parameters := f.Type.Params.List
	return f.Name.Name == "TestMain" && (len(parameters) != 1 || !strings.HasSuffix(types.ExprString(parameters[0].Type), "T"))
}
