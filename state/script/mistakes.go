package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/syntax"

	"tggsolve/state/graph"
)

// This file rejects valid Starlark that would silently give another election than its author meant.

// parseFile parses a script, and rejects mixed indentation and a ^ that is meant as a power.
func parseFile(fileName, source string) (*syntax.File, error) {
	lines := splitLogicalLines(source)
	if number := findMixedIndentation(lines); number != 0 {
		return nil, &graph.SyntaxError{File: fileName, Line: number, Err: errMixedIndentation}
	}
	file, err := fileOptions.Parse(fileName, source, 0)
	if err != nil {
		return nil, explainSyntaxError(fileName, lines, err)
	}
	return file, checkCarets(file)
}

var errCaret = errors.New("^ is exclusive or, not a power; " + powerAdvice +
	", or for exclusive or write the constant in binary, as in x ^ 0b10")

// checkCarets rejects a ^ that stands between a base and an exponent. The sign of that is an
// adjacent parameter, or an adjacent decimal constant that makes a power worth writing.
func checkCarets(file *syntax.File) (err error) {
	parameters := listParameterVariables(file)
	suggestsPower := func(operand syntax.Expr) bool {
		switch operand := operand.(type) {
		case *syntax.Literal:
			return operand.Token == syntax.INT && operand.Raw != "1" && !strings.HasPrefix(operand.Raw, "0")
		case *syntax.UnaryExpr:
			return operand.Op == syntax.MINUS
		case *syntax.Ident:
			return slices.Contains(parameters, operand.Name)
		}
		return false
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if e, isBinary := node.(*syntax.BinaryExpr); isBinary && e.Op == syntax.CIRCUMFLEX && err == nil {
			base, exponent := findAdjacentOperand(e.X, true), findAdjacentOperand(e.Y, false)
			literal, isLiteral := exponent.(*syntax.Literal)
			isToggle := isLiteral && (literal.Raw == "1" || strings.HasPrefix(literal.Raw, "0"))
			if !isToggle && (suggestsPower(base) || suggestsPower(exponent)) {
				err = &graph.SyntaxError{File: file.Path, Line: int(e.OpPos.Line), Err: errCaret}
			}
		}
		return true
	})
	return err
}

// findAdjacentOperand returns the last or the first operand of a sum or a product. Those bind
// more tightly than ^, so Starlark reads 3 * w ^ 2 + 1 as (3 * w) ^ (2 + 1).
func findAdjacentOperand(e syntax.Expr, isLast bool) syntax.Expr {
	for {
		binary, isBinary := e.(*syntax.BinaryExpr)
		switch {
		case !isBinary || binary.Op < syntax.PLUS || binary.Op > syntax.SLASH:
			return removeParentheses(e)
		case isLast:
			e = binary.Y
		default:
			e = binary.X
		}
	}
}

func removeParentheses(e syntax.Expr) syntax.Expr {
	if parenthesized, ok := e.(*syntax.ParenExpr); ok {
		return removeParentheses(parenthesized.X)
	}
	return e
}

// listParameterVariables returns each x of a top-level statement x = param(...).
func listParameterVariables(file *syntax.File) (names []string) {
	for _, statement := range file.Stmts {
		if assignment, isAssignment := statement.(*syntax.AssignStmt); isAssignment {
			if call, isCall := assignment.RHS.(*syntax.CallExpr); isCall && getIdentifier(call.Fn) == "param" {
				names = append(names, getIdentifier(assignment.LHS))
			}
		}
	}
	return names
}

// getIdentifier returns the name that node is, or "" if it is not an identifier.
func getIdentifier(node syntax.Node) string {
	if identifier, ok := node.(*syntax.Ident); ok {
		return identifier.Name
	}
	return ""
}

// checkInitialLabelSpelling is for a script without a global get_initial_label. It rejects
// a function that nothing would call, if that seems meant to be the missing one.
func checkInitialLabelSpelling(file *syntax.File) error {
	occurrences := map[string]int{}
	var definitions []*syntax.Ident
	syntax.Walk(file, func(node syntax.Node) bool {
		occurrences[getIdentifier(node)]++
		switch statement := node.(type) {
		case *syntax.DefStmt:
			definitions = append(definitions, statement.Name)
		case *syntax.AssignStmt:
			target, isIdentifier := statement.LHS.(*syntax.Ident)
			if _, isLambda := statement.RHS.(*syntax.LambdaExpr); isLambda && isIdentifier {
				definitions = append(definitions, target)
			}
		}
		return true
	})
	for _, function := range definitions {
		if occurrences[function.Name] > 1 || !resemblesInitialLabelName(function.Name) {
			continue
		}
		err := fmt.Errorf("nothing calls %s; the name is %s", function.Name, initialLabelName)
		if function.Name == initialLabelName {
			err = errors.New(initialLabelName + " must be defined at the top level")
		}
		return &graph.SyntaxError{File: file.Path, Line: int(function.NamePos.Line), Err: err}
	}
	return nil
}

func resemblesInitialLabelName(name string) bool {
	const maxEditCount = 3
	name = strings.ToLower(name)
	if strings.Contains(name, "init") && (strings.Contains(name, "label") || strings.Contains(name, "weight")) {
		return true
	}
	name = strings.TrimPrefix(strings.ReplaceAll(name, "_", ""), "get")
	return min(countEdits(name, "initiallabel"), countEdits(name, "getinitiallabel")) <= maxEditCount
}

// countEdits returns the Levenshtein distance between a and b.
func countEdits(a, b string) int {
	distances := make([]int, len(b)+1) // from the current prefix of a to each prefix of b
	for j := range distances {
		distances[j] = j
	}
	for i := range len(a) {
		substitution := distances[0]
		distances[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				substitution++
			}
			substitution, distances[j+1] = distances[j+1], min(substitution, distances[j]+1, distances[j+1]+1)
		}
	}
	return distances[len(b)]
}
