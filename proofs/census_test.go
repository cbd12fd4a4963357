package proofs_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/ctmc"
	. "tggsolve/internal/testkit"
	"tggsolve/proofs"
	"tggsolve/solve"
	"tggsolve/state"
	"tggsolve/state/chordal"
	"tggsolve/state/graph"
	"tggsolve/state/graphio"
	"tggsolve/state/tree"
)

var partialSize = flag.Int("partial-size", 6, "compare the engines on the non-induced graphs up to this size")

// chordalGraphs holds the connected chordal graphs of 2 to 5 vertices, from nauty-geng -cT.
const chordalGraphs = "A_ BW Bw CF CU CV C^ C~ D?{ DCw DC{ DEk DE{ DF{ DQo DQw DQ{ DU{ DTw DT{ DV{ D^{ D~{"

func runCensus(plan proofs.CensusPlan, workerCount int) *proofs.Census {
	if plan.Stream != nil && plan.Stream.Reader == nil {
		plan.Stream = newStream(chordalGraphs)
	}
	return Must(proofs.RunCensus(context.Background(), plan, ctmc.Options{Workers: workerCount}))
}

func newStream(graphs string) *proofs.GraphStream {
	return &proofs.GraphStream{Name: "f", Reader: strings.NewReader(strings.ReplaceAll(graphs, " ", "\n"))}
}

func formatCensusFile(c *proofs.Census) string {
	var file strings.Builder
	Must(proofs.WriteCensuses(&file, c))
	return file.String()
}

func parseCensusFile(file string) *proofs.Census {
	return Must(proofs.ReadCensuses("f", strings.NewReader(file)))[0]
}

// formatCounts gives the number of graphs and of non-uniform graphs for each size.
func formatCounts(c *proofs.Census) string {
	var counts []string
	for _, summary := range c.Sizes {
		counts = append(counts, fmt.Sprintf("%d:%d", summary.Graphs, summary.NonUniform))
	}
	return strings.Join(counts, " ")
}

func TestCensusCounts(t *testing.T) {
	for name, test := range map[string]struct {
		plan     proofs.CensusPlan
		expected string
	}{
		"completed": {expected: "1:0 3:0 11:0 44:0 186:0 813:0 3640:0"},
		"printed": {
			plan:     proofs.CensusPlan{Rules: state.Printed()},
			expected: "1:0 3:0 11:0 44:0 186:1 813:11 3640:82 16590:526",
		},
		"non-induced completed": {plan: proofs.CensusPlan{Partial: true}, expected: "1:0 3:0 17:0 116:0 867:0 6841:0"},
		"non-induced printed": {
			plan:     proofs.CensusPlan{Partial: true, Rules: state.Printed()},
			expected: "1:0 3:0 17:0 116:0 867:1 6841:21 55952:306",
		},
		"polyominoids": {
			plan:     proofs.CensusPlan{Lattice: graphio.Square},
			expected: "1:0 2:0 6:0 19:0 63:0 216:0 760:0 2724:0 9898:0 36358:0",
		},
		// The unit square adds four paths, and each of the eight squares with a pendant vertex adds four trees.
		"non-induced polyominoids": {
			plan:     proofs.CensusPlan{Lattice: graphio.Square, Partial: true},
			expected: "1:0 2:0 6:0 23:0 95:0",
		},
		"chordal": {plan: proofs.CensusPlan{Stream: &proofs.GraphStream{}}, expected: "0:0 1:0 2:0 5:0 15:0"},
		"simplicial": {
			plan:     proofs.CensusPlan{Stream: &proofs.GraphStream{}, Rules: chordal.Rules()},
			expected: "0:0 1:0 2:0 5:1 15:8",
		},
	} {
		t.Run(name, func(t *testing.T) {
			const maxShortSize = 6
			expected := strings.Fields(test.expected)
			if testing.Short() {
				expected = expected[:min(len(expected), maxShortSize)]
			}
			if test.plan.Stream == nil {
				test.plan.MaxSize = len(expected)
			}
			c := runCensus(test.plan, 0)
			assert.Equal(t, strings.Join(expected, " "), formatCounts(c))
			assert.Equal(t, strings.HasSuffix(test.expected, ":0"), c.IsUniform())
		})
	}
}

func TestDeviationWitnessAttainsTheDeviation(t *testing.T) {
	c := runCensus(proofs.CensusPlan{MaxSize: 7, Rules: state.Printed()}, 0)
	assert.Nil(t, c.Sizes[3].DeviationWitness.Graph)
	for size, expected := range map[int]string{5: "1/5", 6: "1/3", 7: "3/7"} {
		summary := c.Sizes[size-1]
		model := ctmc.Model{Graph: summary.DeviationWitness.Graph, Rules: state.Printed()}
		var distances []*big.Rat
		for _, p := range Must(solve.Exact(t.Context(), model, solve.Options{})).Probabilities {
			distance := new(big.Rat).Sub(p, big.NewRat(1, int64(size)))
			distances = append(distances, distance.Abs(distance))
		}
		assert.Equal(t, expected, slices.MaxFunc(distances, (*big.Rat).Cmp).RatString())
		assert.Equal(t, expected, summary.Deviation.RatString())
	}
}

func TestRunCensusesMatchesSeparateRuns(t *testing.T) {
	plans := []proofs.CensusPlan{{MaxSize: 6, Rules: state.Printed()}, {MaxSize: 6, Rate: graph.ConstantRate}}
	var file bytes.Buffer
	Must(proofs.WriteCensuses(&file, Must(proofs.RunCensuses(t.Context(), plans, ctmc.Options{}))...))
	censuses := Must(proofs.ReadCensuses("f", &file))
	require.Len(t, censuses, len(plans))
	for i, plan := range plans {
		assert.Equal(t, formatCensusFile(runCensus(plan, 1)), formatCensusFile(censuses[i]))
	}
}

func TestBothEnginesAgreeOnEverySmallGraph(t *testing.T) {
	inducedSize, nonInducedSize, minGraphCount := 8, *partialSize, 21288
	if testing.Short() {
		inducedSize, nonInducedSize, minGraphCount = 6, 4, 1058
	}
	for _, rate := range []graph.Rate{graph.WeightRate, graph.ConstantRate} {
		t.Run(rate.String(), func(t *testing.T) {
			t.Parallel()
			formatResult := func(g *state.Graph, engine solve.Engine) string {
				r := Must(solve.Exact(t.Context(), ctmc.Model{Graph: g, Rate: rate}, solve.Options{Engine: engine}))
				return fmt.Sprint(r.Size, r.Probabilities, r.NoLeader, r.Mean, r.Variance)
			}
			graphCount := 0
			compareEngines := func(g *state.Graph) error {
				graphCount++
				require.Equal(t, formatResult(g, solve.States), formatResult(g, solve.Tree), g.Points())
				return nil
			}
			require.NoError(t, proofs.VisitGraphs(inducedSize, false, compareEngines))
			require.NoError(t, proofs.VisitGraphs(nonInducedSize, true, compareEngines))
			assert.Greater(t, graphCount, minGraphCount)
		})
	}
}

func TestShardsMergeToTheWholeCensus(t *testing.T) {
	for name, plan := range map[string]proofs.CensusPlan{
		"triangular": {MaxSize: 6, Rules: state.Printed()},
		"square":     {MaxSize: 5, Lattice: graphio.Square, Partial: true, Rate: graph.ConstantRate},
		"stream":     {Stream: &proofs.GraphStream{}, Rules: chordal.Rules()},
	} {
		for _, shardCount := range []int{1, 3, 70} {
			t.Run(fmt.Sprint(name, " ", shardCount), func(t *testing.T) {
				var shards []*proofs.Census
				for index := shardCount; index > 0; index-- {
					shardPlan := plan
					shardPlan.Shard = proofs.Shard{Index: index, Count: shardCount}
					shards = append(shards, parseCensusFile(formatCensusFile(runCensus(shardPlan, 1+index%3))))
				}
				merged := Must(proofs.MergeCensuses(shards...))
				assert.Equal(t, formatCensusFile(runCensus(plan, 1)), formatCensusFile(merged))
			})
		}
	}
}

func TestMergeRejectsMismatchedShards(t *testing.T) {
	second := proofs.Shard{Index: 2, Count: 3}
	first := runCensus(proofs.CensusPlan{MaxSize: 4, Shard: proofs.Shard{Index: 1, Count: 3}}, 1)
	for expected, plan := range map[string]proofs.CensusPlan{
		"1 shard is missing: 3/3":  {MaxSize: 4, Shard: second},
		"shard 1/3 is repeated":    first.CensusPlan,
		"one of 2 shards, not 3":   {MaxSize: 4, Shard: proofs.Shard{Index: 2, Count: 2}},
		"largest size is 5, not 4": {MaxSize: 5, Shard: second},
		"non-induced graphs":       {MaxSize: 4, Shard: second, Partial: true},
		"rate is constant":         {MaxSize: 4, Shard: second, Rate: graph.ConstantRate},
		"rules (printed) differ":   {MaxSize: 4, Shard: second, Rules: state.Printed()},
		"lattice is square":        {MaxSize: 4, Shard: second, Lattice: graphio.Square},
		"is of a graph stream":     {Shard: second, Stream: newStream("Bw")},
	} {
		t.Run(expected, func(t *testing.T) {
			_, err := proofs.MergeCensuses(first, runCensus(plan, 1))
			assert.ErrorContains(t, err, expected)
		})
	}
	t.Run("different streams", func(t *testing.T) {
		_, err := proofs.MergeCensuses(
			runCensus(proofs.CensusPlan{Stream: newStream("Bw Bg"), Shard: proofs.Shard{Index: 1, Count: 2}}, 1),
			runCensus(proofs.CensusPlan{Stream: newStream("Bg Bw"), Shard: proofs.Shard{Index: 2, Count: 2}}, 1))
		assert.ErrorContains(t, err, "has different content")
	})
}

func TestInvalidCensusArgumentsAreErrors(t *testing.T) {
	const fourCycle = "Cl"
	for expected, plan := range map[string]proofs.CensusPlan{
		"size is 0":                       {},
		"exceeds the limit of 20":         {MaxSize: 21},
		"shard 3/2 does not exist":        {MaxSize: 1, Shard: proofs.Shard{Index: 3, Count: 2}},
		"invalid lattice":                 {MaxSize: 1, Lattice: 9},
		"not a tree: it has the cycle (":  {MaxSize: 3, Rules: tree.Rules()},
		"needs a Reader":                  {Stream: &proofs.GraphStream{}},
		"f: the file has no graphs":       {Stream: newStream("")},
		`f: line 2: "B" is not in graph6`: {Stream: newStream("Bw B")},
		"f: line 101: the graph is not chordal": {
			Stream: newStream(strings.Repeat("Bw ", 100) + strings.Repeat(fourCycle+" ", 100)),
		},
	} {
		t.Run(expected, func(t *testing.T) {
			_, err := proofs.RunCensus(t.Context(), plan, ctmc.Options{Workers: 4})
			assert.ErrorContains(t, err, expected)
		})
	}
	_, err := proofs.RunCensuses(t.Context(), []proofs.CensusPlan{{MaxSize: 1}, {MaxSize: 2}}, ctmc.Options{})
	assert.ErrorContains(t, err, "differs from plan 0")
	_, err = proofs.MergeCensuses(nil)
	assert.ErrorContains(t, err, "nil or incomplete")
	_, err = proofs.WriteCensuses(io.Discard, new(proofs.Census))
	assert.ErrorContains(t, err, "nil or incomplete")
}

// The stored file pins the checksum of version 1, and which graphs a shard holds.
func TestVersion1OpensAndMerges(t *testing.T) {
	file := string(Must(os.ReadFile("testdata/shard-v1.json")))
	stored := parseCensusFile("\ufeff" + strings.ReplaceAll(file, "{\"", "{\r\n  \""))
	assert.Equal(t, "0:0 1:0 2:0 17:0 69:0 300:3", formatCounts(stored))
	assert.Same(t, state.Printed(), stored.Rules)

	recomputed := runCensus(stored.CensusPlan, 0)
	recomputed.Sizes[5].DeviationWitness = proofs.CensusGraph{}
	clearDeadlockCounts(recomputed)
	assert.Equal(t, formatCensusFile(recomputed), formatCensusFile(stored))

	shards := []*proofs.Census{stored}
	for _, index := range []int{1, 3} {
		plan := stored.CensusPlan
		plan.Shard.Index = index
		shards = append(shards, runCensus(plan, 1))
	}
	assert.Equal(t, "1:0 3:0 11:0 44:0 186:1 813:11", formatCounts(Must(proofs.MergeCensuses(shards...))))
}

func clearDeadlockCounts(c *proofs.Census) {
	for i := range c.Sizes {
		c.Sizes[i].Deadlocks = proofs.UnknownCount
	}
}

func TestVersion2OpensAndMergesWithUnknownDeadlocks(t *testing.T) {
	censuses := Must(proofs.ReadCensuses("f", bytes.NewReader(Must(os.ReadFile("testdata/shard-v2.json")))))
	require.Len(t, censuses, 2)
	for _, stored := range censuses {
		shards := []*proofs.Census{stored}
		plan := stored.CensusPlan
		for _, plan.Shard.Index = range []int{1, 3} {
			shards = append(shards, runCensus(plan, 1))
		}
		plan.Shard = proofs.Shard{}
		expected := runCensus(plan, 1)
		clearDeadlockCounts(expected)
		merged := parseCensusFile(formatCensusFile(Must(proofs.MergeCensuses(shards...))))
		assert.Equal(t, formatCensusFile(expected), formatCensusFile(merged))
	}
}

func TestCensusCountsDeadlocks(t *testing.T) {
	// Without rules for two neighbours, the two triangles are stuck.
	leafRules := Must(state.NewRuleSet("leaves", state.Printed().Rules()[:6]))
	c := parseCensusFile(formatCensusFile(runCensus(proofs.CensusPlan{MaxSize: 3, Rules: leafRules}, 2)))
	assert.Equal(t, []int64{0, 2}, []int64{c.Sizes[1].Deadlocks, c.Sizes[2].Deadlocks})

	biased := runCensus(proofs.CensusPlan{MaxSize: 6, Rules: state.Printed()}, 2).Sizes[5]
	assert.Equal(t, []int64{11, 0}, []int64{biased.NonUniform, biased.Deadlocks})
}

func TestStreamUsesTheTreeEngine(t *testing.T) {
	plan := proofs.CensusPlan{Stream: newStream(graphio.FormatGraph6(Must(tree.NewStar(40)))), Rules: tree.Rules()}
	c := runCensus(plan, 1)
	assert.EqualValues(t, 1, c.Sizes[39].Graphs)
	assert.True(t, c.IsUniform())
}

func TestDamagedCensusFilesAreRejected(t *testing.T) {
	file := string(Must(os.ReadFile("testdata/shard-v1.json")))
	for expected, damaged := range map[string]string{
		"invalid census JSON":    file[:len(file)/2],
		"checksum is wrong":      strings.Replace(file, `"graphs":`, `"graphs":1`, 1),
		"needs a newer tggsolve": strings.Replace(file, `"version":1`, `"version":5`, 1),
		"not a census file":      `{"sizes": []}`,
	} {
		t.Run(expected, func(t *testing.T) {
			_, err := proofs.ReadCensuses("f", strings.NewReader(damaged))
			assert.ErrorContains(t, err, expected)
		})
	}
}

func TestVisitGraphsRejectsNilFunction(t *testing.T) {
	assert.ErrorContains(t, proofs.VisitGraphs(3, false, nil), "visit is nil")
}

func FuzzReadCensuses(f *testing.F) {
	f.Add(Must(os.ReadFile("testdata/shard-v1.json")))
	f.Fuzz(func(t *testing.T, file []byte) {
		censuses, err := proofs.ReadCensuses("f", bytes.NewReader(file))
		if err != nil {
			require.ErrorContains(t, err, "f: ")
			return
		}
		assert.Len(t, censuses[0].Sizes, censuses[0].MaxSize)
	})
}

func ExampleRunCensus() {
	plan := proofs.CensusPlan{MaxSize: 5, Rules: state.Printed()}
	c, _ := proofs.RunCensus(context.Background(), plan, ctmc.Options{})
	five := c.Sizes[4]
	fmt.Println(five.NonUniform, "of", five.Graphs, five.Witnesses[0].Points())
	// Output: 1 of 186 [(0,0) (1,-1) (1,0) (2,-2) (2,-1)]
}
