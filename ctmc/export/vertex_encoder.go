package export

import (
	"bufio"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"tggsolve/state/graph"
)

const (
	// maxDependencyCount bounds the truth table of a vertex at 2^16 rows. A grid rule has at most 12 dependencies.
	maxDependencyCount = 16
	// maxListedDegree is the highest tree degree at which each guard lists every neighbour.
	// Above it the guards share a formula, so that their total length is linear in the degree.
	maxListedDegree = 8
	// maxCachedCoverBytes bounds the truth tables that are kept with their covers.
	maxCachedCoverBytes = 32 << 20
)

// A vertexEncoder writes a PRISM model that has a variable for each vertex.
type vertexEncoder struct {
	*compiledChain
	storesWeights bool // otherwise the survivors determine the weights, and the variables are Boolean
	isLeafRemoval bool // the guards follow from the tree, without evaluating the rule

	survivors   graph.Set
	coverCache  map[string][]cube // by truth table; most vertices of a lattice graph share a few
	cachedBytes int
}

// A command removes a vertex when its guard holds.
type command struct {
	guard    string
	receiver int
}

// newVertexEncoder returns false if guards cannot be derived for the chain's rules.
func newVertexEncoder(chain *compiledChain) (*vertexEncoder, bool) {
	election := chain.election
	storesWeights := chain.Literal || election.Kind == graph.General
	if !election.HasDependencies() || len(election.History) > 0 || storesWeights && !election.Rate.IsBuiltIn() {
		return nil, false
	}
	e := &vertexEncoder{
		compiledChain: chain,
		storesWeights: storesWeights,
		isLeafRemoval: !chain.Literal && election.Kind == graph.LeafRemoval,
		survivors:     graph.NewFullSet(chain.Graph.Len()),
		coverCache:    map[string][]cube{},
	}
	var dependencies []int32
	for v := 0; v < chain.Graph.Len() && !e.isLeafRemoval; v++ {
		dependencies = election.AppendDependencies(dependencies[:0], v)
		if len(dependencies) > maxDependencyCount {
			return nil, false
		}
	}
	return e, true
}

func (e *vertexEncoder) writeModel(ctx context.Context, w *bufio.Writer) error {
	if e.storesWeights {
		e.writeModelHeader(w, "vI is the weight of vertex I, or 0 once it is removed")
	} else {
		e.writeModelHeader(w, "vI is whether vertex I survives")
	}
	if e.isLeafRemoval {
		e.writeDegreeFormulas(w)
	}
	w.WriteString("module election\n")
	for _, v := range e.Order {
		declaration := "bool init true"
		if e.storesWeights {
			declaration = fmt.Sprintf("[0..%d] init %d", e.election.TotalWeight, e.election.InitialWeight(v))
		}
		fmt.Fprintf(w, "  %s : %s; // %s\n", e.formatVariable(v), declaration, e.formatCommentLabel(v))
	}
	w.WriteString("\n")
	hasCommand := false
	for _, v := range e.Order {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		commands, err := e.listCommands(v)
		if err != nil {
			return err
		}
		for _, c := range commands {
			fmt.Fprintf(w, "  [] %s -> %s;\n", c.guard, e.formatUpdate(v, c.receiver))
			hasCommand = true
		}
	}
	if !hasCommand {
		w.WriteString(noCommand)
	}
	w.WriteString("endmodule\n\n")
	e.writeLeaderLabels(w, e.formatLeaderCondition)
	return nil
}

func (e *vertexEncoder) formatVariable(v int) string { return "v" + strconv.Itoa(e.numbers[v]) }

// formatLiteral returns the condition that v survives, or that it does not.
func (e *vertexEncoder) formatLiteral(v int, isAlive bool) string {
	switch {
	case e.storesWeights && isAlive:
		return e.formatVariable(v) + ">0"
	case e.storesWeights:
		return e.formatVariable(v) + "=0"
	case isAlive:
		return e.formatVariable(v)
	}
	return "!" + e.formatVariable(v)
}

func (e *vertexEncoder) sortByNumber(vertices []int32) []int32 {
	slices.SortFunc(vertices, func(u, v int32) int { return e.numbers[u] - e.numbers[v] })
	return vertices
}

func (e *vertexEncoder) listTreeNeighbors(v int) []int32 {
	return e.sortByNumber(e.election.Tree.AppendNeighbors(nil, v))
}

// formatLeafCondition returns the condition that v survives and, of its neighbours, only receiver does.
func (e *vertexEncoder) formatLeafCondition(v int, neighbors []int32, receiver int) string {
	literals := append(make([]string, 0, 1+len(neighbors)), e.formatLiteral(v, true))
	for _, u := range neighbors {
		literals = append(literals, e.formatLiteral(int(u), int(u) == receiver))
	}
	return strings.Join(literals, " & ")
}

// formatLeaderCondition uses the fact that removing leaves keeps the survivors connected.
func (e *vertexEncoder) formatLeaderCondition(v int) string {
	if e.storesWeights {
		return fmt.Sprintf("%s=%d", e.formatVariable(v), e.election.TotalWeight)
	}
	return e.formatLeafCondition(v, e.listTreeNeighbors(v), graph.None)
}

// writeDegreeFormulas defines degreeI, the number of surviving tree neighbours, for each vertex of high degree.
func (e *vertexEncoder) writeDegreeFormulas(w *bufio.Writer) {
	for number, v := range e.Order {
		neighbors := e.listTreeNeighbors(v)
		if len(neighbors) <= maxListedDegree {
			continue
		}
		terms := make([]string, len(neighbors))
		for i, u := range neighbors {
			terms[i] = "(" + e.formatVariable(int(u)) + " ? 1 : 0)"
		}
		fmt.Fprintf(w, "formula degree%d = %s;\n\n", number, strings.Join(terms, " + "))
	}
}

func (e *vertexEncoder) listCommands(v int) ([]command, error) {
	if !e.isLeafRemoval {
		return e.deriveCommands(v)
	}
	neighbors := e.listTreeNeighbors(v)
	commands := make([]command, len(neighbors))
	for i, receiver := range neighbors {
		commands[i].receiver = int(receiver)
		if len(neighbors) <= maxListedDegree {
			commands[i].guard = e.formatLeafCondition(v, neighbors, int(receiver))
		} else {
			condition := e.formatLeafCondition(v, neighbors[i:i+1], int(receiver))
			commands[i].guard = fmt.Sprintf("%s & degree%d=1", condition, e.numbers[v])
		}
	}
	return commands, nil
}

// deriveCommands evaluates the rule of v on every subset of its dependencies, and
// covers the subsets of each receiver with a guard in disjunctive normal form.
func (e *vertexEncoder) deriveCommands(v int) ([]command, error) {
	dependencies := e.sortByNumber(e.election.AppendDependencies(nil, v))
	tables := make([][]byte, len(dependencies)) // by receiver; bit i of a row's index is dependency i's survival
	rowCount := 1 << len(dependencies)
	index := rowCount - 1
	for step := 1; step <= rowCount; step++ {
		receiver, err := e.election.FindReceiverSafely(v, e.survivors)
		if err != nil {
			return nil, err
		}
		if receiver != graph.None {
			i := slices.Index(dependencies, int32(receiver))
			if i < 0 || !e.survivors.Has(receiver) {
				return nil, fmt.Errorf("rule set %q: receiver %d is not a surviving dependency of vertex %d",
					e.election.RulesName, receiver, v)
			}
			if tables[i] == nil {
				tables[i] = make([]byte, rowCount)
			}
			tables[i][index] = 1
		}
		// A cyclic Gray code changes one vertex in each step, and ends with all surviving again.
		if bit := min(bits.TrailingZeros(uint(step)), len(dependencies)-1); bit >= 0 {
			index ^= 1 << bit
			e.survivors.Toggle(int(dependencies[bit]))
		}
	}
	var commands []command
	for i, table := range tables {
		receiver := int(dependencies[i])
		// Without stored weights, the kind of the rules makes any other receiver unreachable.
		if table != nil && (e.storesWeights || e.election.Tree.HasEdge(v, receiver)) {
			commands = append(commands, command{guard: e.formatGuard(v, dependencies, table), receiver: receiver})
		}
	}
	return commands, nil
}

func (e *vertexEncoder) formatGuard(v int, dependencies []int32, table []byte) string {
	cover, ok := e.coverCache[string(table)]
	if !ok {
		cover, _ = findCover(table, table)
		if e.cachedBytes < maxCachedCoverBytes {
			e.coverCache[string(table)] = cover
			e.cachedBytes += len(table)
		}
	}
	var guard strings.Builder
	for i, term := range cover {
		if i > 0 {
			guard.WriteString(" | ")
		}
		guard.WriteString(e.formatLiteral(v, true))
		for bit, u := range dependencies {
			if term.mask>>bit&1 != 0 {
				guard.WriteString(" & " + e.formatLiteral(int(u), term.values>>bit&1 != 0))
			}
		}
	}
	return guard.String()
}

func (e *vertexEncoder) formatUpdate(v, receiver int) string {
	variable := e.formatVariable(v)
	if !e.storesWeights {
		rate := graph.NewInteger(int64(e.election.LeafRate(v, receiver)))
		rate = rate.Quo(graph.NewInteger(int64(e.election.TimeScale)))
		return fmt.Sprintf("%s : (%s'=false)", formatRate(rate), variable)
	}
	rate := variable
	if e.Rate == graph.ConstantRate {
		rate = "1"
	}
	// The bound is for symbolic engines, which also check the range in unreachable states.
	return fmt.Sprintf("%s : (%s'=0) & (%s'=min(%[3]s+%[2]s,%[4]d))",
		rate, variable, e.formatVariable(receiver), e.election.TotalWeight)
}
