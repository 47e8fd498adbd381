package melba_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"onoff/experiments/melba"
	"onoff/experiments/melba/partition"
)

// A suite has no child who is a member, and the tree shows that this may matter.
func Example() {
	spec, specErr := partition.ParseSpec("fares.toml", []byte(`category = [
	  { name = "age", choices = [{ name = "child", when = "age < 18" }, { name = "adult", when = "age >= 18" }] },
	  { name = "member", choices = [{ name = "yes", when = "member" }, { name = "no", when = "!member" }] },
	]`))
	suite, suiteErr := partition.ParseSuite("suite.csv", strings.NewReader(
		"age,member,output\n5,no,half\n17,no,half\n18,no,full\n40,no,full\n30,yes,free\n"))
	if err := errors.Join(specErr, suiteErr); err != nil {
		log.Fatal(err)
	}
	tests, err := melba.Abstract(spec, suite)
	if err != nil {
		log.Fatal(err)
	}
	tree := melba.Learn(tests, melba.Rows(0, suite.Len()), melba.DefaultOptions())
	for _, finding := range tree.Diagnose(nil).Findings {
		fmt.Println("Case", finding.Case+":", finding.Detail)
	}
	// Output:
	// Case 3: No test has [age = child; member = yes], and member matters under another choice of age.
}
