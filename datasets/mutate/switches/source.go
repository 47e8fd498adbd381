package switches

import "embed"

// Source holds the files that are copied into the module under test.
//
//go:embed attach.go control.go sites.go steps.go
var Source embed.FS
