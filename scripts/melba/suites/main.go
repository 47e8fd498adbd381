// Command suites writes the full suites of the MELBA study into the folder
// that it is given, configs/melba. It knows nothing of the mutants.
package main

import (
	"encoding/csv"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"onoff/experiments/melba"
	"onoff/experiments/melba/partition"
	"onoff/experiments/stream"
	"onoff/scripts/melba/programs"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: suites DIR")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(dir string) error {
	if err := os.WriteFile(filepath.Join(dir, "triangle", "full.csv"), []byte(triangles()), 0o666); err != nil {
		return err
	}
	suite, err := packings(filepath.Join(dir, "packhexchar"))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "packhexchar", "full.csv"), suite, 0o666)
}

// triangles returns every test whose sides are from -1 to 10.
func triangles() string {
	var text strings.Builder
	text.WriteString("test,a,b,c,output\n")
	const least, values = -1, 12
	for i := range values * values * values {
		a, b, c := least+i/values/values, least+i/values%values, least+i%values
		fmt.Fprintf(&text, "t%d,%d,%d,%d,%s\n", i+1, a, b, c, programs.Triangle(a, b, c))
	}
	return text.String()
}

// packings returns the flawed suite, 2,000 random tests, and then the first
// random test of each frame of the full specification that those lack.
func packings(dir string) ([]byte, error) {
	const kept, drawn = 2000, 200_000
	flawed, err := os.ReadFile(filepath.Join(dir, "flawed.csv"))
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	text.Write(flawed)
	w, rng := csv.NewWriter(&text), stream.Seed(1).For("packhexchar").Rand()
	for i := range drawn {
		s, rlen, oddDigit := randomPacking(rng)
		output, _ := programs.PackHexChar(s, rlen, oddDigit)
		if err := w.Write([]string{fmt.Sprint("t", i+1), s, fmt.Sprint(rlen), fmt.Sprint(oddDigit), fmt.Sprint(output)}); err != nil {
			return nil, err
		}
	}
	w.Flush()
	tests, err := abstract(filepath.Join(dir, "full.toml"), text.String())
	if err != nil {
		return nil, err
	}
	var rows []int32
	seen := map[string]bool{}
	for row := range tests.Suite.Len() {
		frame, legal := "", true
		for c, choices := range tests.Choices {
			frame += fmt.Sprint(choices[row], ".")
			legal = legal && !tests.Spec.Categories[c].Alone(int(choices[row]))
		}
		if row < tests.Suite.Len()-drawn+kept || legal && !seen[frame] {
			rows, seen[frame] = append(rows, int32(row)), true
		}
	}
	return tests.Suite.CSV(rows), nil
}

func abstract(specPath, suiteText string) (*melba.Tests, error) {
	spec, err := partition.ReadSpec(specPath)
	if err != nil {
		return nil, err
	}
	suite, err := partition.ParseSuite("random tests", strings.NewReader(suiteText))
	if err != nil {
		return nil, err
	}
	return melba.Abstract(spec, suite)
}

// randomPacking draws a string of up to eight characters, of which none, a
// third or all are expected not to be digits. One rlen in ten is illegal, and
// so is one odd digit in ten.
func randomPacking(rng *rand.Rand) (s string, rlen, oddDigit int) {
	// The others include the neighbours of each range of digits.
	const digits, others = "0123456789ABCDEFabcdef", "/:@G`g!Zz_"
	otherShare := []float64{0, 0, 1.0 / 3, 1.0 / 3, 1}[rng.IntN(5)]
	for range rng.IntN(9) {
		from := digits
		if rng.Float64() < otherShare {
			from = others
		}
		s += string(from[rng.IntN(len(from))])
	}
	if rlen = rng.IntN(len(s) + 1); rng.IntN(10) == 0 {
		rlen = []int{-2, -1, len(s) + 1, len(s) + 2}[rng.IntN(4)]
	}
	if oddDigit = []int{-1, rng.IntN(16)}[rng.IntN(2)]; rng.IntN(10) == 0 {
		oddDigit = []int{-3, -2, 16, 17}[rng.IntN(4)]
	}
	return s, rlen, oddDigit
}
