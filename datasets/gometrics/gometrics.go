// Package gometrics computes static metrics of Go source, by which On-Off finds
// the nearest program. They have the names that package cmetrics gives to those
// of C, and the same meaning. docs/mutate.md lists them.
//
// Add each parsed file to a [Program], and then read [Program.Metrics].
package gometrics

import (
	"bytes"
	"go/ast"
	"go/scanner"
	"go/token"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"onoff/datasets"
)

// A Program holds the measures of a set of Go files. The zero value has none.
type Program struct {
	lines, blank, code, comment  int
	declarations, executables    int
	functions, maxNesting        int
	sumCyclomatic, maxCyclomatic int
	halstead                     [len(halsteadNames)][]float64 // by function
}

var halsteadNames = [...]string{"Volume", "Length", "Vocabulary", "Difficulty", "Effort", "Bugs"}

// Add measures one file. A function literal is a part of the function that holds it.
func (p *Program) Add(files *token.FileSet, file *ast.File, source []byte) {
	p.addLines(source)
	p.addStatements(file)
	for _, declaration := range file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Body != nil {
			offset := files.File(f.Pos()).Offset
			p.addFunction(source[offset(f.Body.Pos()):offset(f.Body.End())])
		}
	}
}

// scan calls visit with each token of the source and the line on which it
// starts, from 0. Semicolons that are not written are left out.
func scan(source []byte, visit func(line int, kind token.Token, text string)) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	s.Init(file, source, nil, scanner.ScanComments)
	for pos, kind, text := s.Scan(); kind != token.EOF; pos, kind, text = s.Scan() {
		if kind != token.SEMICOLON || text == ";" {
			visit(file.PositionFor(pos, false).Line-1, kind, text)
		}
	}
}

func (p *Program) addLines(source []byte) {
	code, comment := map[int]bool{}, map[int]bool{}
	scan(source, func(line int, kind token.Token, text string) {
		marked := code
		if kind == token.COMMENT {
			marked = comment
		}
		for i := range strings.Count(text, "\n") + 1 {
			marked[line+i] = true
		}
	})
	line := 0
	for text := range bytes.Lines(source) {
		if len(bytes.TrimSpace(text)) == 0 {
			p.blank++
			delete(code, line)
			delete(comment, line)
		}
		line++
	}
	p.lines, p.code, p.comment = p.lines+line, p.code+len(code), p.comment+len(comment)
}

func (p *Program) addStatements(file *ast.File) {
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl, *ast.ValueSpec, *ast.TypeSpec:
			p.declarations++
		case *ast.StructType:
			p.declarations += len(n.Fields.List)
		case *ast.AssignStmt, *ast.ExprStmt, *ast.IncDecStmt, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt, *ast.ReturnStmt, *ast.BranchStmt:
			assignment, _ := n.(*ast.AssignStmt)
			switch {
			case isControl(stack[len(stack)-1]): // a part of its header
			case assignment != nil && assignment.Tok == token.DEFINE:
				p.declarations++
			default:
				p.executables++
			}
		}
		if isControl(node) {
			p.executables++
			p.maxNesting = max(p.maxNesting, nesting(append(stack, node)))
		}
		return true
	})
}

func isControl(node ast.Node) bool {
	switch node.(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

// nesting counts the control statements on a path from the root. An "else if" adds no level.
func nesting(path []ast.Node) (depth int) {
	for i, node := range path {
		if !isControl(node) {
			continue
		}
		if outer, ok := path[i-1].(*ast.IfStmt); !ok || outer.Else != node {
			depth++
		}
	}
	return depth
}

// addFunction takes the measures of a body that need no grammar. For Halstead,
// names and literals are operands; keywords and punctuation are operators, a
// pair of brackets one.
func (p *Program) addFunction(body []byte) {
	cyclomatic, length, operandUses := 1, 0.0, 0.0
	operands, operators := map[string]bool{}, map[token.Token]bool{}
	scan(body, func(_ int, kind token.Token, text string) {
		switch kind {
		case token.IF, token.FOR, token.CASE:
			cyclomatic++
		case token.RPAREN, token.RBRACK, token.RBRACE, token.COMMENT:
			return
		}
		if length++; kind.IsLiteral() {
			operands[text] = true
			operandUses++
		} else {
			operators[kind] = true
		}
	})
	p.functions++
	p.sumCyclomatic, p.maxCyclomatic = p.sumCyclomatic+cyclomatic, max(p.maxCyclomatic, cyclomatic)

	vocabulary := float64(len(operands) + len(operators))
	volume := length * math.Log2(vocabulary)
	difficulty := ratio(len(operators), 2*len(operands)) * operandUses
	effort := difficulty * volume
	for i, value := range []float64{volume, length, vocabulary, difficulty, effort, math.Pow(effort, 2.0/3) / 3000} {
		p.halstead[i] = append(p.halstead[i], value)
	}
}

// ratio is 0 where the denominator is.
func ratio(numerator, denominator int) float64 {
	if denominator == 0 {
		return 0
	}
	return float64(numerator) / float64(denominator)
}

// Metrics returns 24 of the metrics of the On-Off paper's Table I, under its names.
func (p *Program) Metrics() []datasets.Metric {
	metrics := []datasets.Metric{
		{Name: "CountDeclFunction", Value: float64(p.functions)},
		{Name: "CountLine", Value: float64(p.lines)},
		{Name: "CountLineBlank", Value: float64(p.blank)},
		{Name: "CountLineCode", Value: float64(p.code)},
		{Name: "CountLineComment", Value: float64(p.comment)},
		{Name: "CountStmntDecl", Value: float64(p.declarations)},
		{Name: "CountStmntExe", Value: float64(p.executables)},
		{Name: "RatioCommentToCode", Value: ratio(p.comment, p.code)},
		{Name: "AvgCyclomatic", Value: ratio(p.sumCyclomatic, p.functions)},
		{Name: "MaxCyclomatic", Value: float64(p.maxCyclomatic)},
		{Name: "MaxNesting", Value: float64(p.maxNesting)},
		{Name: "SumCyclomatic", Value: float64(p.sumCyclomatic)},
	}
	for i, name := range halsteadNames {
		var mean, variance float64
		if p.functions > 0 {
			mean, variance = stat.PopMeanVariance(p.halstead[i], nil)
		}
		metrics = append(metrics, datasets.Metric{Name: "Avg" + name, Value: mean}, datasets.Metric{Name: "V" + name, Value: variance})
	}
	for i := range metrics { // the last bits of a logarithm differ between processors
		metrics[i].Value, _ = strconv.ParseFloat(strconv.FormatFloat(metrics[i].Value, 'g', 12, 64), 64)
	}
	return metrics
}
