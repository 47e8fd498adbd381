package tomlfile

import (
	"reflect"
	"slices"
	"testing"
)

type order struct {
	Rate  float64  `toml:"rate"`
	Tags  []string `toml:"tags"`
	Boxes []struct {
		Size  int `toml:"size"`
		Items []struct {
			Name string `toml:"name"`
		} `toml:"items"`
	} `toml:"box"`
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"rate = 1\nrat = 2":                                           `f:2: unknown key "rat"; the nearest known key is "rate"`,
		"[[box]]\nsize = 'x'\n[[box]]\nsize = 1":                      "f:2: size must be a whole number, not text in quotes",
		"[[box]]\n[[box]]\nitems = [\n{name = 'a'},\n{nam = 'b'},\n]": `f:5: unknown key "nam" in items; the nearest known key is "name"`,
		"[[box]]\n[[box.items]]\n[[box]]\n[[box.items]]\nname = 3":    "f:5: name must be text in quotes, not a whole number",
		"[[box]]\nrate = 1":                                           `f:2: unknown key "rate" in box; it belongs at the top of the file, above the first [table]`,
		"\n[box]\nsize = 1":                                           "f:2: box must be a list, not a table",
	} {
		f, err := Parse("f", []byte(text))
		if err == nil {
			err = f.Decode(&order{})
		}
		if err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSet(t *testing.T) {
	f, err := Parse("f", []byte("[[box]]\nsize = 1\n[[box]]"))
	if err != nil {
		t.Fatal(err)
	}
	for key, value := range map[string]string{"rate": "0.5", "tags": "a, 7", "box.size": "9"} {
		if err := f.Set(reflect.TypeFor[order](), key, value, "--set"); err != nil {
			t.Fatal(err)
		}
	}
	var got order
	if err := f.Decode(&got); err != nil {
		t.Fatal(err)
	}
	if got.Rate != 0.5 || !slices.Equal(got.Tags, []string{"a", "7"}) || got.Boxes[0].Size != 9 || got.Boxes[1].Size != 9 {
		t.Errorf("got %+v", got)
	}
}
