package proofs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"tggsolve/internal/limits"
	"tggsolve/internal/numeral"
	"tggsolve/state"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/script"
)

// scriptRateName is the stored rate under a script, whose moves have their own rates.
const scriptRateName = "script"

// WriteCensuses writes censuses of the same graphs as one JSON file, and returns its length.
func WriteCensuses(w io.Writer, censuses ...*Census) (int64, error) {
	if len(censuses) == 0 {
		return 0, errors.New("the list of censuses is empty")
	}
	records := make([]censusRecord, len(censuses))
	for i, c := range censuses {
		var err error
		records[i], err = c.buildRecord()
		if err != nil {
			return 0, err
		}
	}
	return writeRecords(w, records...)
}

// validate rejects a census that no function of this package returned.
func (c *Census) validate() error {
	isIncomplete := c == nil || c.Rules == nil || c.Shard.Count < 1 || len(c.Sizes) != c.MaxSize ||
		slices.ContainsFunc(c.Sizes, func(summary SizeSummary) bool { return summary.Deviation == nil })
	if isIncomplete {
		return errors.New("the Census is nil or incomplete; create it with RunCensus or ReadCensuses")
	}
	return nil
}

func (c *Census) buildRecord() (censusRecord, error) {
	if err := c.validate(); err != nil {
		return censusRecord{}, err
	}
	// Invalid UTF-8 would not survive JSON, and would then change the checksum.
	record := censusRecord{
		MaxSize: c.MaxSize, Partial: c.Partial, Rules: strings.ToValidUTF8(c.Rules.GetName(), "?"),
		Rate: c.Rate.String(), Shard: c.Shard.Index, Shards: c.Shard.Count, Sizes: []sizeRecord{},
	}
	if c.Lattice == graphio.Square {
		record.Lattice = c.Lattice.String()
	}
	if c.Coords == state.Offset {
		record.Coords = c.Coords.String()
	}
	for _, p := range c.Parameters {
		record.Parameters = append(record.Parameters, parameterRecord{Name: p.Name, Value: p.Value.String()})
	}
	if c.Stream != nil {
		record.Stream = &streamRecord{Name: strings.ToValidUTF8(c.Stream.Name, "?"), SHA256: c.Stream.SHA256}
	}
	if gridRules, ok := c.Rules.(*state.RuleSet); ok {
		var ruleFile strings.Builder
		if _, err := gridRules.WriteTo(&ruleFile); err != nil {
			return censusRecord{}, err
		}
		record.RuleFile = strings.ToValidUTF8(ruleFile.String(), "?")
	}
	record.Script = strings.ToValidUTF8(findScript(c.Rules), "?")
	if record.Script != "" {
		record.Rate = scriptRateName
	}
	for i, summary := range c.Sizes {
		if c.Stream == nil || summary.Graphs > 0 {
			record.Sizes = append(record.Sizes, summary.buildRecord(i+1))
		}
	}
	return record, nil
}

func (s SizeSummary) buildRecord(size int) sizeRecord {
	record := sizeRecord{
		Size: size, Graphs: s.Graphs, NonUniform: s.NonUniform, Deviation: s.Deviation.RatString(),
		Witnesses: make([]graphRecord, len(s.Witnesses)), Deadlocks: encodeCount(s.Deadlocks),
		Disconnections: encodeCount(s.Disconnections), Renumbered: encodeCount(s.Renumbered),
	}
	for i, witness := range s.Witnesses {
		record.Witnesses[i] = witness.buildRecord()
	}
	if s.DeviationWitness.Graph != nil {
		record.DeviationWitness = new(s.DeviationWitness.buildRecord())
	}
	return record
}

// encodeCount returns nil for [UnknownCount], so that a record omits it.
func encodeCount(count int64) *int64 {
	if count == UnknownCount {
		return nil
	}
	return &count
}

func decodeCount(stored *int64) int64 {
	if stored == nil {
		return UnknownCount
	}
	return *stored
}

func (w CensusGraph) buildRecord() (record graphRecord) {
	grid := w.grid()
	if grid == nil {
		return graphRecord{Graph6: graphio.FormatGraph6(w.Graph)}
	}
	toPair := func(p state.Point) [2]int { return [2]int{p.X, p.Y} }
	for _, point := range grid.Points() {
		record.Points = append(record.Points, toPair(point))
	}
	for v, direction := range grid.IterateEdges() {
		edge := grid.Edge(v, direction)
		record.Edges = append(record.Edges, [2][2]int{toPair(edge.A), toPair(edge.B)})
	}
	return record
}

// ReadCensuses reads a census file of any version, which holds a census for each rule set and
// rate law. It rejects a file that is truncated or altered, with a [*graph.SyntaxError].
func ReadCensuses(name string, r io.Reader) ([]*Census, error) {
	records, err := readRecords(name, r)
	if err != nil {
		return nil, err
	}
	censuses := make([]*Census, len(records))
	for i, record := range records {
		censuses[i], err = parseCensusRecord(record)
		if err == nil && i > 0 {
			err = censuses[0].checkSameGraphs(censuses[i].CensusPlan)
		}
		if err == nil && (record.MaxSize != records[0].MaxSize || censuses[i].Shard != censuses[0].Shard) {
			err = errors.New("its censuses are of different shards")
		}
		if err != nil {
			return nil, &graph.SyntaxError{File: name, Err: err}
		}
	}
	return censuses, nil
}

func parseCensusRecord(record censusRecord) (*Census, error) {
	rules, err := parseStoredRules(record)
	if err != nil {
		return nil, err
	}
	plan := CensusPlan{
		MaxSize: record.MaxSize, Partial: record.Partial, Rules: rules,
		Shard: Shard{Index: record.Shard, Count: record.Shards},
	}
	for _, stored := range record.Parameters {
		value, err := script.ParseNumber(stored.Value)
		if err != nil {
			return nil, fmt.Errorf("the parameter %q: %w", stored.Name, err)
		}
		plan.Parameters = append(plan.Parameters, script.Parameter{Name: stored.Name, Value: value})
	}
	if record.Coords == state.Offset.String() {
		plan.Coords = state.Offset
	} else if record.Coords != "" {
		return nil, fmt.Errorf("the coordinates %q are unknown", record.Coords)
	}
	if record.Script == "" || record.Rate != scriptRateName {
		plan.Rate, err = script.ParseRate(record.Rate, plan.Parameters...)
	}
	if err != nil {
		return nil, fmt.Errorf("the rate %q is unknown: %w", record.Rate, err)
	}
	if record.Lattice == graphio.Square.String() {
		plan.Lattice = graphio.Square
	} else if record.Lattice != "" {
		return nil, fmt.Errorf("the lattice %q is unknown", record.Lattice)
	}
	if record.Stream != nil {
		plan.Stream = &GraphStream{Name: record.Stream.Name, SHA256: record.Stream.SHA256}
	}
	plan, err = plan.applyDefaults()
	if err := cmp.Or(err, limits.CheckVertexCount(plan.MaxSize)); err != nil {
		return nil, err
	}
	c := newCensus(plan)
	for _, stored := range record.Sizes {
		if stored.Size < 1 || stored.Size > len(c.Sizes) {
			return nil, fmt.Errorf("size %d is outside [1, %d]", stored.Size, len(c.Sizes))
		}
		c.Sizes[stored.Size-1], err = plan.parseSizeRecord(stored)
		if err != nil {
			return nil, fmt.Errorf("size %d: %w", stored.Size, err)
		}
	}
	return c, nil
}

// parseStoredRules returns the built-in rule set itself if that is what the record holds.
func parseStoredRules(record censusRecord) (graph.RuleSet, error) {
	var rules graph.RuleSet = externalRules{name: record.Rules, script: record.Script}
	if record.RuleFile != "" {
		gridRules, err := state.DecodeRules(record.RuleFile)
		if err != nil {
			return nil, fmt.Errorf(`"rule_file": %w`, err)
		}
		rules = gridRules
	}
	if builtIn, ok := graphio.FindRules(rules.GetName()); ok && areEquivalentRules(builtIn, rules) {
		return builtIn, nil
	}
	return rules, nil
}

// externalRules stand for a rule set that is code. Reading a census file runs none.
type externalRules struct{ name, script string }

func (r externalRules) GetName() string { return r.name }
func (r externalRules) Source() string  { return r.script }

func (r externalRules) Compile(graph.Graph) (graph.Program, error) {
	return graph.Program{}, fmt.Errorf("the rule set %q comes from a census file, and cannot be run", r.name)
}

// findScript returns the text of a rule script, or "" for any other rule set.
func findScript(rules graph.RuleSet) string {
	if scripted, ok := rules.(interface{ Source() string }); ok {
		return scripted.Source()
	}
	return ""
}

func (p CensusPlan) parseSizeRecord(record sizeRecord) (SizeSummary, error) {
	deviation, err := numeral.ParseRat(record.Deviation)
	if err != nil {
		return SizeSummary{}, err
	}
	summary := SizeSummary{
		Graphs: record.Graphs, NonUniform: record.NonUniform, Deviation: deviation,
		Deadlocks: decodeCount(record.Deadlocks), Disconnections: decodeCount(record.Disconnections),
		Renumbered: decodeCount(record.Renumbered),
	}
	for _, stored := range record.Witnesses {
		witness, err := p.parseGraphRecord(stored, record.Size)
		if err != nil {
			return SizeSummary{}, err
		}
		summary.Witnesses = append(summary.Witnesses, witness)
	}
	if record.DeviationWitness != nil {
		summary.DeviationWitness, err = p.parseGraphRecord(*record.DeviationWitness, record.Size)
	}
	return summary, err
}

func (p CensusPlan) parseGraphRecord(record graphRecord, size int) (CensusGraph, error) {
	g, err := p.buildGraph(record)
	if err == nil && g.Len() != size {
		err = fmt.Errorf("it has %d vertices", g.Len())
	}
	if err != nil {
		return CensusGraph{}, fmt.Errorf("invalid witness: %w", err)
	}
	return CensusGraph{Graph: g}, nil
}

func (p CensusPlan) buildGraph(record graphRecord) (graph.Graph, error) {
	if p.Stream != nil || record.Graph6 != "" {
		return graphio.ParseGraph6(record.Graph6)
	}
	toPoint := func(pair [2]int) state.Point { return state.Point{X: pair[0], Y: pair[1]} }
	edges := make([]state.Edge, len(record.Edges))
	for i, edge := range record.Edges {
		edges[i] = state.Edge{A: toPoint(edge[0]), B: toPoint(edge[1])}
	}
	grid, err := state.NewGridGraph(edges)
	if err != nil {
		return nil, err
	}
	return validateLatticeGraph(grid, p.Lattice)
}
