package main

import "testing"

func TestExamplesHaveTheirSources(t *testing.T) {
	t.Chdir("../..")
	c := newContents("x")
	if err := c.addDocuments(); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"examples/wrap/src/main.go": true, "examples/wrap/src/go.mod": true, "examples/roman/src/roman.c": true,
		"docs/docs.go": false, "configs/embed.go": false,
	} {
		if got := c.files["x/"+name] != nil; got != want {
			t.Errorf("%s is in the archive: %v", name, got)
		}
	}
}
