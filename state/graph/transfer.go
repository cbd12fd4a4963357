package graph

import (
	"fmt"
	"slices"
	"sync"

	"tggsolve/internal/guard"
	"tggsolve/internal/packed"
)

// A WeightTransfer is the paper's kind of [Rule]. A label is a weight. An active vertex has one move,
// whose rate is its weight, and which adds that weight to a neighbour. The functions must be safe for
// concurrent use. [LocalRules] is a simpler way to define one.
type WeightTransfer struct {
	Graph Graph
	// FindReceiver returns the surviving neighbour that receives the weight of
	// v, or [None] if v is inactive. It must not read the bit of v itself.
	FindReceiver func(v int, survivors Set) int
	// AppendDependencies appends, once each, the vertices other than v whose survival
	// FindReceiver reads for v. They include every receiver of v. If it is nil, they are all the others.
	AppendDependencies func(dst []int32, v int) []int32
	// FindRuleName is optional. It names the rule that activates v.
	FindRuleName func(v int, survivors Set) string

	// dependents[dependentOffsets[v]:dependentOffsets[v+1]] are the vertices that depend on v. They
	// are listed on first use, because the tree engine never evaluates a rule.
	once                         sync.Once
	dependents, dependentOffsets []int32
	dependencyErr                error
}

// maxDependencies is the limit on the sum, over all vertices, of the number of vertices that its rule reads.
const maxDependencies = 2 * MaxEdges

// Program returns a program of kind [General] that runs t.
func (t *WeightTransfer) Program() Program {
	program := Program{NewRule: func() Rule { return transferRule{t} }, AcceptsWeights: true, Transfer: t}
	if t.AppendDependencies != nil {
		program.AppendAffected = t.appendSurvivingDependents
	}
	if t.FindRuleName != nil {
		program.NameMove = func(s *View, v, _ int) string { return t.FindRuleName(v, s.Survivors()) }
	}
	return program
}

// appendSurvivingDependents has no branch on a vertex's survival, because that would be unpredictable.
func (t *WeightTransfer) appendSurvivingDependents(dst []int32, s *View, v int) []int32 {
	dependents, survivors := t.dependents[t.dependentOffsets[v]:t.dependentOffsets[v+1]], s.Survivors()
	length := len(dst)
	dst = slices.Grow(dst, len(dependents))[:length+len(dependents)]
	for _, u := range dependents {
		dst[length] = u
		length += int(survivors[u>>6] >> (u & 63) & 1)
	}
	return dst[:length]
}

// A transferRule is the [Rule] that runs a WeightTransfer.
type transferRule struct{ *WeightTransfer }

// Initialize keeps the initial weights.
func (t transferRule) Initialize(*View) error {
	if t.AppendDependencies != nil {
		t.once.Do(func() { t.dependencyErr = t.invertDependencies() })
	}
	return t.dependencyErr
}

// AppendMoves appends the move of v, if it is active.
func (t transferRule) AppendMoves(dst []Move, s *View, v int) ([]Move, error) {
	receiver := t.FindReceiver(v, s.Survivors())
	if receiver == None {
		return dst, nil
	}
	if receiver == v || uint(receiver) >= uint((*packed.State)(s).VertexCount()) || !s.IsAlive(receiver) {
		return dst, newReceiverError(receiver)
	}
	return append(dst, Move{Rate: Fraction{numerator: int64(s.Label(v))}, Choice: int32(receiver)}), nil
}

func newReceiverError(receiver int) error {
	return fmt.Errorf("receiver %d is not a surviving neighbour", receiver)
}

// Apply adds the weight of v to the receiver.
func (transferRule) Apply(s *View, v, receiver int) error {
	s.SetLabel(receiver, s.Label(receiver)+s.Label(v))
	return nil
}

// invertDependencies lists the dependents of each vertex in increasing order, by counting sort.
func (t *WeightTransfer) invertDependencies() error {
	vertexCount := t.Graph.Len()
	offsets := make([]int32, vertexCount+1)
	var dependencies []int32
	total := 0
	for v := range vertexCount {
		dependencies = t.AppendDependencies(dependencies[:0], v)
		total += len(dependencies)
		if err := checkCount("the dependency count", total, maxDependencies); err != nil {
			return err
		}
		for _, u := range dependencies {
			if u < 0 || int(u) >= vertexCount {
				return fmt.Errorf("dependency %d of vertex %d is not a vertex", u, v)
			}
			offsets[u]++
		}
	}
	for v := range vertexCount {
		offsets[v+1] += offsets[v]
	}
	t.dependents = make([]int32, total)
	for v := vertexCount - 1; v >= 0; v-- {
		dependencies = t.AppendDependencies(dependencies[:0], v)
		for _, u := range dependencies {
			offsets[u]--
			t.dependents[offsets[u]] = int32(v)
		}
	}
	t.dependentOffsets = offsets
	return nil
}

// LocalRules is a [RuleSet] that transfers weights, defined by one function, for any graph.
type LocalRules struct {
	Name string
	// Radius promises that FindReceiver reads no survivor further than this from v, which
	// saves calls. 0 promises nothing. The command verify detects a promise that is broken.
	Radius int
	// FindReceiver returns the surviving neighbour that receives the weight of v, or [None] if
	// v is inactive. It must be safe for concurrent use, and must not modify survivors.
	FindReceiver func(g Graph, v int, survivors Set) int
}

// GetName returns r.Name.
func (r LocalRules) GetName() string { return r.Name }

// Compile returns a program of kind [General].
func (r LocalRules) Compile(g Graph) (Program, error) {
	if r.FindReceiver == nil {
		return Program{}, fmt.Errorf("rule set %q: FindReceiver is nil", r.Name)
	}
	if r.Radius < 0 {
		return Program{}, fmt.Errorf("rule set %q: Radius %d is negative", r.Name, r.Radius)
	}
	adjacency, err := ConvertToAdjacency(g)
	if err != nil {
		return Program{}, err
	}
	transfer := &WeightTransfer{Graph: g}
	transfer.FindReceiver = func(v int, survivors Set) int {
		receiver := r.FindReceiver(g, v, survivors)
		if receiver != None && !adjacency.HasEdge(v, receiver) {
			panic(guard.Failure{Err: newReceiverError(receiver)})
		}
		return receiver
	}
	if r.Radius > 0 {
		transfer.AppendDependencies = func(dst []int32, v int) []int32 {
			return appendBall(dst, adjacency, v, r.Radius)
		}
	}
	return transfer.Program(), nil
}

// appendBall appends the vertices other than v within the radius. Its cost does not depend on the rest of g.
func appendBall(dst []int32, g *Adjacency, v, radius int) []int32 {
	distances := map[int32]int{int32(v): 0}
	queue := []int32{int32(v)}
	for i := 0; i < len(queue) && distances[queue[i]] < radius; i++ {
		for _, u := range g.Neighbors(int(queue[i])) {
			if _, isVisited := distances[u]; !isVisited {
				distances[u] = distances[queue[i]] + 1
				queue = append(queue, u)
			}
		}
	}
	return append(dst, queue[1:]...)
}

// ListSurvivingNeighbors returns the neighbours of v that are in survivors.
func ListSurvivingNeighbors(g Graph, v int, survivors Set) []int32 {
	return slices.DeleteFunc(g.AppendNeighbors(nil, v), func(u int32) bool { return !survivors.Has(int(u)) })
}
