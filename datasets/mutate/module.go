package mutate

import (
	"context"
	"encoding/json"
	"errors"
	"go/ast"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"

	"onoff/datasets/gometrics"
	"onoff/datasets/metrics"
	"onoff/datasets/mutate/schema"
	"onoff/internal/input"
	"onoff/internal/process"
	"onoff/internal/sandbox"
)

// A module is the copy of a user's module in which the go command runs.
type module struct {
	shown    string // the user's folder, as typed
	dir      string
	path     string   // as in go.mod
	language string   // the version in go.mod, such as "go1.22"
	flags    []string // for each build
	settings goSettings
	env      []string // for the go command
}

// goSettings are those of the user's go command that a measurement needs.
type goSettings struct {
	GOVERSION, GOOS, GOARCH, GOROOT, GOWORK, GOFLAGS, GOEXPERIMENT string
	GOCACHE, GOMODCACHE, GOPATH, GOENV                             string
	Cgo                                                            string `json:"CGO_ENABLED"`
}

// listModule lists the files of the module in dir, less the subject's folder.
func listModule(dir, out string) (*sandbox.Tree, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, input.FileError(dir, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err != nil {
		return nil, input.Errorf(dir, 0, "has no go.mod: name the module's root folder, and choose a part of it with --packages")
	}
	if input.SameFile(dir, out) {
		return nil, input.Errorf(out, 0, "is the module, which is never changed: give --out another folder")
	}
	return sandbox.List(dir, filepath.Base(absolute), []string{out})
}

// copyModule copies the listed module into the scratch folder.
func copyModule(ctx context.Context, dir string, tree *sandbox.Tree, scratch, tags string) (*module, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, input.Errorf("", 0, "the go command is not on PATH: install Go, which builds the module's tests")
	}
	m := &module{shown: dir, dir: dir, env: os.Environ()}
	if tags != "" { // an empty flag would replace the tags in GOFLAGS
		m.flags = []string{"-tags=" + tags}
	}
	settings, err := m.goCommand(ctx, "env", "-json")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(settings, &m.settings); err != nil {
		return nil, err
	}
	root := filepath.Join(scratch, "module")
	if err := sandbox.Copy(tree.Entries, root); err != nil {
		return nil, err
	}
	m.dir = filepath.Join(root, tree.Entries[0].Name)
	original, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := m.readGoMod(original); err != nil {
		return nil, err
	}
	workspace, err := m.copyWorkspace(original, scratch)
	m.env = append(m.env, "GOWORK="+workspace)
	return m, err
}

// readGoMod also repairs the copy's relative paths to modules outside it.
func (m *module) readGoMod(original string) error {
	path := filepath.Join(m.dir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := modfile.Parse(filepath.Join(m.shown, "go.mod"), text, nil)
	if err != nil {
		return input.Errorf("", 0, "%v", err)
	}
	if file.Module == nil {
		return input.Errorf(filepath.Join(m.shown, "go.mod"), 0, "has no line that starts with \"module\"")
	}
	if m.path, m.language = file.Module.Mod.Path, "go1.16"; file.Go != nil {
		m.language = "go" + file.Go.Version
	}
	// Go reads no replacement of a vendored module, and wants its path unchanged.
	_, notVendored := os.Stat(filepath.Join(m.dir, "vendor", "modules.txt"))
	for _, r := range file.Replace {
		if r.New.Version == "" && strings.HasPrefix(filepath.Clean(r.New.Path), "..") && notVendored != nil {
			if err := file.AddReplace(r.Old.Path, r.Old.Version, filepath.Join(original, r.New.Path), ""); err != nil {
				return err
			}
			text = modfile.Format(file.Syntax)
		}
	}
	return os.WriteFile(path, text, 0o600)
}

// copyWorkspace returns a GOWORK for the copy: the user's workspace with the
// copy in place of the module, or "off" if the module is in none.
func (m *module) copyWorkspace(original, scratch string) (string, error) {
	path := m.settings.GOWORK
	if path == "" || path == "off" {
		return "off", nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return "", input.FileError(path, err)
	}
	file, err := modfile.ParseWork(path, text, nil)
	if err != nil {
		return "", input.Errorf("", 0, "%v", err)
	}
	moved := func(dir string) string {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(filepath.Dir(path), dir)
		}
		if input.SameFile(dir, original) {
			return m.dir
		}
		return dir
	}
	var uses []*modfile.Use
	for _, use := range file.Use {
		uses = append(uses, &modfile.Use{Path: moved(use.Path)})
	}
	if !slices.ContainsFunc(uses, func(use *modfile.Use) bool { return use.Path == m.dir }) {
		return "off", nil
	}
	file.SetUse(uses)
	for _, r := range file.Replace {
		if r.New.Version == "" {
			err = errors.Join(err, file.AddReplace(r.Old.Path, r.Old.Version, moved(r.New.Path), ""))
		}
	}
	file.Cleanup()
	copied := filepath.Join(scratch, "go.work")
	sums, _ := os.ReadFile(path + ".sum") // a workspace may need none
	return copied, errors.Join(err, os.WriteFile(copied, modfile.Format(file.Syntax), 0o600), os.WriteFile(copied+".sum", sums, 0o600))
}

// A buildError is what the go command said when it failed.
type buildError struct{ output string }

func (e *buildError) Error() string { return e.output }

// goCommand returns what the go command prints. If that fails, the error is a *buildError.
func (m *module) goCommand(ctx context.Context, args ...string) ([]byte, error) {
	result, err := process.Run(ctx, process.Command{Args: append([]string{"go"}, args...), Dir: m.dir, Env: m.env}, process.Limits{})
	if err == nil && !result.Succeeded() {
		err = &buildError{string(result.Stderr) + string(result.Stdout)}
	}
	return result.Stdout, err
}

// blame turns a failure to build the original into the user's error.
func (m *module) blame(err error) error {
	if failure, ok := errors.AsType[*buildError](err); ok {
		lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(failure.output, m.dir, m.shown)), "\n")
		return input.Errorf(m.shown, 0, "does not build:\n%s", strings.Join(lines[:min(len(lines), 20)], "\n"))
	}
	return err
}

// sources holds the code that is mutated.
type sources struct {
	packages []string
	files    []*schema.File
	metrics  metrics.Program
	leftOut  []string // files, each with its reason
	paths    []string // of all the packages' files
}

// loadSources type-checks the packages that the patterns match, and finds their mutants.
func (m *module) loadSources(ctx context.Context, patterns []string) (*sources, error) {
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: m.dir, Env: m.env, BuildFlags: m.flags,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo |
			packages.NeedTypesSizes | packages.NeedModule,
	}, patterns...)
	if err != nil {
		return nil, m.blame(&buildError{err.Error()})
	}
	slices.SortFunc(loaded, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	s := &sources{}
	for _, pkg := range loaded {
		switch {
		case pkg.Name == "" && len(pkg.Errors) > 0 && len(pkg.GoFiles) == 0:
			return nil, input.Errorf(m.shown, 0, "has no package %s: %s", pkg.ID, strings.ReplaceAll(pkg.Errors[0].Msg, m.dir, m.shown))
		case len(pkg.Errors) > 0:
			return nil, m.blame(&buildError{strings.TrimPrefix(pkg.Errors[0].Error(), "-: ")})
		case pkg.Module == nil || pkg.Module.Path != m.path:
			return nil, input.Errorf(m.shown, 0, "the package %s is not in this module: write its folder, as in ./%s", pkg.PkgPath, pkg.Name)
		}
		if err := m.addPackage(s, pkg); err != nil {
			return nil, err
		}
	}
	if len(s.packages) == 0 {
		return nil, input.Errorf(m.shown, 0, "has no Go code in %s", strings.Join(patterns, ", "))
	}
	return s, nil
}

func (m *module) addPackage(s *sources, pkg *packages.Package) error {
	if len(pkg.GoFiles) > 0 {
		s.packages, s.paths = append(s.packages, pkg.PkgPath), append(s.paths, pkg.GoFiles...)
	}
	for _, path := range pkg.GoFiles {
		name := m.relative(path)
		at := slices.IndexFunc(pkg.Syntax, func(file *ast.File) bool { return pkg.Fset.File(file.Pos()).Name() == path })
		switch {
		case at < 0: // the compiler sees only what cgo makes of it
			s.leftOut = append(s.leftOut, name+" (uses cgo)")
		case ast.IsGenerated(pkg.Syntax[at]):
			s.leftOut = append(s.leftOut, name+" (generated)")
		default:
			source, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			s.files = append(s.files, schema.Find(pkg, pkg.Syntax[at], name, source))
			gometrics.Add(&s.metrics, pkg.Fset, pkg.Syntax[at], source)
		}
	}
	return nil
}

func (m *module) relative(path string) string {
	name, _ := filepath.Rel(m.dir, path) // both are absolute
	return filepath.ToSlash(name)
}
