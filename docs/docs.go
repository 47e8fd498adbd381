// Package docs holds the part of the manual that reports also show.
package docs

import _ "embed" // the glossary

// Glossary is glossary.md.
//
//go:embed glossary.md
var Glossary string
