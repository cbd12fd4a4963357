package export_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	. "tggsolve/internal/testkit"
)

// A prismProgram interprets the part of the PRISM language that the export uses. False is 0, and true is 1.
type prismProgram struct {
	initialState map[string]int
	formulas     map[string]ast.Expr
	commands     []prismCommand
	leaderLabels []ast.Expr
}

type prismCommand struct {
	guard, rate ast.Expr
	updates     map[string]ast.Expr
}

var (
	variablePattern = regexp.MustCompile(`(?m)^  (\w+) : .* init (\w+);`)
	formulaPattern  = regexp.MustCompile(`(?m)^formula (\w+) = (.*);`)
	commandPattern  = regexp.MustCompile(`(?m)^  \[\] (.*) -> (\w+) : (.*);`)
	updatePattern   = regexp.MustCompile(`\((\w+)'=(\w+|min\(.*\))\)`)
	labelPattern    = regexp.MustCompile(`(?m)^label "elected_\d+" = ([^;]*);`)

	prismToGo = strings.NewReplacer("&", "&&", "|", "||", "=", "==", " ? 1 : 0", "")
)

func parseExpression(source string) ast.Expr {
	return Must(parser.ParseExpr(prismToGo.Replace(source)))
}

func parsePRISM(source string) *prismProgram {
	p := &prismProgram{initialState: map[string]int{}, formulas: map[string]ast.Expr{}}
	for _, match := range variablePattern.FindAllStringSubmatch(source, -1) {
		p.initialState[match[1]] = p.evaluate(parseExpression(match[2]), nil)
	}
	for _, match := range formulaPattern.FindAllStringSubmatch(source, -1) {
		p.formulas[match[1]] = parseExpression(match[2])
	}
	for _, match := range commandPattern.FindAllStringSubmatch(source, -1) {
		updates := map[string]ast.Expr{}
		for _, update := range updatePattern.FindAllStringSubmatch(match[3], -1) {
			updates[update[1]] = parseExpression(update[2])
		}
		command := prismCommand{guard: parseExpression(match[1]), rate: parseExpression(match[2]), updates: updates}
		p.commands = append(p.commands, command)
	}
	for _, match := range labelPattern.FindAllStringSubmatch(source, -1) {
		p.leaderLabels = append(p.leaderLabels, parseExpression(match[1]))
	}
	return p
}

func (p *prismProgram) evaluate(expression ast.Expr, state map[string]int) int {
	convertBool := func(value bool) int {
		if value {
			return 1
		}
		return 0
	}
	switch e := expression.(type) {
	case *ast.BasicLit:
		return Must(strconv.Atoi(e.Value))
	case *ast.ParenExpr:
		return p.evaluate(e.X, state)
	case *ast.UnaryExpr:
		return 1 - p.evaluate(e.X, state)
	case *ast.CallExpr:
		return min(p.evaluate(e.Args[0], state), p.evaluate(e.Args[1], state))
	case *ast.Ident:
		if formula, ok := p.formulas[e.Name]; ok {
			return p.evaluate(formula, state)
		}
		if value, ok := state[e.Name]; ok {
			return value
		}
		return convertBool(Must(strconv.ParseBool(e.Name)))
	case *ast.BinaryExpr:
		x, y := p.evaluate(e.X, state), p.evaluate(e.Y, state)
		switch e.Op {
		case token.LAND:
			return x & y
		case token.LOR:
			return x | y
		case token.ADD:
			return x + y
		case token.EQL:
			return convertBool(x == y)
		case token.GTR:
			return convertBool(x > y)
		}
	}
	panic(fmt.Sprintf("unexpected expression %#v", expression))
}

// solve returns the probability of each label, and the number of states. Every
// transition removes a vertex, so each state is in exactly one layer.
func (p *prismProgram) solve() (probabilities []*big.Rat, stateCount int) {
	type visitedState struct {
		values      map[string]int
		probability *big.Rat
	}
	for range p.leaderLabels {
		probabilities = append(probabilities, new(big.Rat))
	}
	layer := map[string]visitedState{"": {values: p.initialState, probability: big.NewRat(1, 1)}}
	for len(layer) > 0 {
		nextLayer := map[string]visitedState{}
		for _, current := range layer {
			stateCount++
			for i, label := range p.leaderLabels {
				if p.evaluate(label, current.values) == 1 {
					probabilities[i].Add(probabilities[i], current.probability)
				}
			}
			rates := make([]int64, len(p.commands))
			var exitRate int64
			for i, command := range p.commands {
				rates[i] = int64(p.evaluate(command.guard, current.values) * p.evaluate(command.rate, current.values))
				exitRate += rates[i]
			}
			for i, command := range p.commands {
				if rates[i] == 0 {
					continue
				}
				values := maps.Clone(current.values)
				for name, update := range command.updates {
					values[name] = p.evaluate(update, current.values)
				}
				key := fmt.Sprint(values)
				inflow := new(big.Rat).Mul(current.probability, big.NewRat(rates[i], exitRate))
				if known, ok := nextLayer[key]; ok {
					inflow.Add(inflow, known.probability)
				}
				nextLayer[key] = visitedState{values: values, probability: inflow}
			}
		}
		layer = nextLayer
	}
	return probabilities, stateCount
}
