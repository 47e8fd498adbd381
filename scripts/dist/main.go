// Command dist writes the release archives and their checksums to dist/. Run it
// from the repository's root. The same sources give the same bytes.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"onoff/internal/publish"
	"onoff/pipeline"
)

const outDir = "dist"

type target struct{ system, arch string }

var targets = []target{{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}}

func main() {
	log.SetFlags(0)
	if err := release(); err != nil {
		log.Fatal("dist: ", err)
	}
}

func release() error {
	if err := os.RemoveAll(outDir); err != nil {
		return err
	}
	if err := os.Mkdir(outDir, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, t := range targets {
		name, archive, err := t.archive()
		if err != nil {
			return fmt.Errorf("%s/%s: %w", t.system, t.arch, err)
		}
		if err := os.WriteFile(filepath.Join(outDir, name), archive, 0o666); err != nil {
			return err
		}
		fmt.Println(filepath.Join(outDir, name))
		sums = fmt.Appendf(sums, "%s  %s\n", publish.Hash(archive), name)
	}
	return os.WriteFile(filepath.Join(outDir, "SHA256SUMS"), sums, 0o666)
}

// archive returns the name and content of the target's archive.
func (t target) archive() (string, []byte, error) {
	program, extension, pack := "onoff", ".tar.gz", packTar
	if t.system == "windows" {
		program, extension, pack = "onoff.exe", ".zip", packZip
	}
	c := newContents(fmt.Sprintf("onoff-%s-%s-%s", pipeline.Release, t.system, t.arch))
	built := filepath.Join(outDir, program)
	defer os.Remove(built)
	if _, err := t.goTool("build", "-trimpath", "-ldflags=-s -w", "-o", built, "./cmd/onoff"); err != nil {
		return "", nil, err
	}
	if err := c.add(program, built, 0o755); err != nil {
		return "", nil, err
	}
	if err := c.addDocuments(); err != nil {
		return "", nil, err
	}
	modules, err := t.goTool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{else}}go\t{{.Root}}{{end}}", "./cmd/onoff")
	if err != nil {
		return "", nil, err
	}
	if err := c.addLicences(modules); err != nil {
		return "", nil, err
	}
	var archive bytes.Buffer
	err = pack(&archive, c.files)
	return c.folder + extension, archive.Bytes(), err
}

func (t target) goTool(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.arch)
	command.Stderr = os.Stderr
	out, err := command.Output()
	return strings.TrimSpace(string(out)), err
}
