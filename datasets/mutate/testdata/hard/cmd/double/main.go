// Command double has no tests of its own: package user builds and runs it.
package main

import "os"

func main() { os.Stdout.WriteString(string(rune('0' + len(os.Args)*2))) }
