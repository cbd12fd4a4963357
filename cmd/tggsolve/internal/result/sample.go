package result

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/internal/enum"
	"tggsolve/internal/numeral"
	"tggsolve/proofs/simulate"
	"tggsolve/solve"
)

const (
	maxTextRows       = 1000
	minPrintedPValue  = 1e-300
	standardErrDigits = 2
)

// A Hypothesis is the distribution that a sample is tested against.
type Hypothesis uint8

// The hypotheses.
const (
	ExactHypothesis Hypothesis = iota
	UniformHypothesis
)

func (h Hypothesis) String() string { return enum.Format(h, "exact", "uniform") }

// A SampleTest compares a sample with a hypothesis.
type SampleTest struct {
	Hypothesis Hypothesis
	Exact      *solve.Result // nil under UniformHypothesis, or if it exceeds a limit
	ChiSquare  simulate.ChiSquareResult
	SkipReason string // empty if ChiSquare is valid
}

type sampleReport struct {
	job.Job
	SampleTest
	sample *simulate.Sample
	seed   uint64
}

// withSeed returns j with the seed of the simulation, which is also that of a random shape.
func withSeed(j job.Job, seed uint64) job.Job {
	j.Seed = &seed
	return j
}

func newStatisticCell(x float64) report.Cell { return report.NewFloatCell(x, EstimateDigits) }

// BuildSample returns the report on a sample from this seed.
func BuildSample(j job.Job, sample *simulate.Sample, seed uint64, test SampleTest, format report.Format) report.Report {
	b := sampleReport{Job: j, SampleTest: test, sample: sample, seed: seed}
	table := b.buildFrequencyTable()
	switch {
	case format == report.JSON:
		return report.Report{JSONObject: b.buildJSON(table)}
	case format == report.CSV:
		return report.Report{CSVTable: newCSVTable(withSeed(b.Job, b.seed), table)}
	case format == report.Text && table.RowCount > maxTextRows:
		note := report.Note("--format csv lists every vertex.")
		return report.Report{Sections: []report.Section{b.buildSummary(), note}}
	}
	return report.Report{Sections: []report.Section{b.buildSummary(), table}}
}

func (b sampleReport) buildFrequencyTable() report.Table {
	columns := []report.Column{
		report.NewColumn("count", "wins", report.NumberColumn),
		report.NewColumn("frequency", "frequency", report.NumberColumn),
		report.NewColumn("low", "95% from", report.NumberColumn),
		report.NewColumn("high", "to", report.NumberColumn),
		report.NewColumn("expected", b.Hypothesis.String(), report.NumberColumn),
	}
	newExpectedCell := Precision(EstimateDigits).newCellCache()
	uniformProbability := big.NewRat(1, int64(b.Graph.Len()))
	cellsByCount := map[int64][]report.Cell{} // a large graph has few distinct counts
	appendCells := func(row []report.Cell, v int) []report.Cell {
		count := b.sample.Wins[v]
		if cellsByCount[count] == nil {
			cellsByCount[count] = newEstimateCells(count, b.sample.EstimateProbability(count))
		}
		var expected report.Cell
		if b.Hypothesis == UniformHypothesis {
			expected = newExpectedCell(uniformProbability)
		} else if b.Exact != nil {
			expected = newExpectedCell(b.Exact.Probabilities[v])
		}
		return append(append(row, cellsByCount[count]...), expected)
	}
	caption := job.FormatCaption("Leaders in "+describeSample(b.sample, b.seed), b.Job)
	return newVertexTable(b.Job, caption, columns, appendCells)
}

func newEstimateCells(count int64, estimate simulate.Estimate) []report.Cell {
	return []report.Cell{
		report.NewIntCell(count),
		newStatisticCell(estimate.Value), newStatisticCell(estimate.Low), newStatisticCell(estimate.High),
	}
}

// An extremeLeader is the first vertex, in the order of the table, with the least or the greatest count.
type extremeLeader struct {
	vertex   int
	tieCount int // of other vertices
	count    int64
	estimate simulate.Estimate
}

func (b sampleReport) findExtremeLeaders() (most, least extremeLeader) {
	order := b.Order()
	findLeader := func(count int64, estimate simulate.Estimate) extremeLeader {
		tied := slices.DeleteFunc(slices.Clone(order), func(v int) bool { return b.sample.Wins[v] != count })
		return extremeLeader{vertex: tied[0], tieCount: len(tied) - 1, count: count, estimate: estimate}
	}
	leastEstimate, greatestEstimate := b.sample.EstimateRange()
	return findLeader(slices.Max(b.sample.Wins), greatestEstimate), findLeader(slices.Min(b.sample.Wins), leastEstimate)
}

func (b sampleReport) summarizeLeader(label string, leader extremeLeader) report.SummaryField {
	vertices := b.Label(leader.vertex)
	if leader.tieCount > 0 {
		vertices += " and " + numeral.FormatPlural(leader.tieCount, "other", "others")
	}
	return report.NewSummaryField(label, "%s: frequency %v, simultaneous 95%% interval %s",
		vertices, newStatisticCell(leader.estimate.Value), formatInterval(leader.estimate, EstimateDigits))
}

func (b sampleReport) newLeaderObject(leader extremeLeader) report.Object {
	object := appendVertexFields(b.Job, nil, "", leader.vertex)
	cells := newEstimateCells(leader.count, leader.estimate)
	for i, key := range []string{"count", "frequency", "low", "high"} {
		object = object.WithField(key, cells[i])
	}
	return object.WithField("ties", report.NewIntCell(leader.tieCount))
}

func (b sampleReport) buildSummary() report.Summary {
	most, least := b.findExtremeLeaders()
	standardError := cmp.Or(report.NewFloatCell(b.sample.MeanError, standardErrDigits).String(), "unknown")
	summary := summarize(b.Job,
		report.SummaryField{Label: "Sampled", Value: describeSample(b.sample, b.seed)},
		report.SummaryField{Label: "Test", Value: b.describeTest()},
		b.summarizeLeader("Most wins", most),
		b.summarizeLeader("Fewest wins", least),
		report.NewSummaryField("Duration", "sample mean %v, standard error %s",
			newStatisticCell(b.sample.MeanDuration), standardError))
	if b.sample.NoLeader == 0 {
		return summary
	}
	runs := numeral.FormatPlural(int(b.sample.NoLeader), "run", "runs")
	return append(summary, report.NewSummaryField("No leader", "in %s", runs))
}

func (b sampleReport) describeTest() string {
	if b.SkipReason != "" {
		return "skipped: " + b.SkipReason
	}
	outcome := "consistent with"
	if b.ChiSquare.Rejects() {
		outcome = "rejects"
	}
	pValue := fmt.Sprint("= ", report.NewFloatCell(b.ChiSquare.P, 3))
	if b.ChiSquare.P < minPrintedPValue {
		pValue = fmt.Sprint("< ", minPrintedPValue)
	}
	evidence := fmt.Sprintf("chi-square %v on %s, p %s", newStatisticCell(b.ChiSquare.Statistic),
		numeral.FormatPlural(b.ChiSquare.DegreesOfFreedom, "degree of freedom", "degrees of freedom"), pValue)
	if b.ChiSquare.Impossible {
		evidence = "an outcome of probability 0 occurred"
	}
	return fmt.Sprintf("%s the %v distribution: %s", outcome, b.Hypothesis, evidence)
}

func (b sampleReport) newTestObject() report.Object {
	object := report.Object{}.WithField("against", report.NewTextCell(b.Hypothesis.String()))
	if b.SkipReason != "" {
		return object.
			WithField("status", report.NewTextCell("skipped")).
			WithField("reason", report.NewTextCell(b.SkipReason))
	}
	status := "consistent" // a sample proves nothing
	if b.ChiSquare.Rejects() {
		status = "rejected"
	}
	return object.
		WithField("status", report.NewTextCell(status)).
		WithField("chi_square", report.NewFloatCell(b.ChiSquare.Statistic, 6)).
		WithField("degrees_of_freedom", report.NewIntCell(b.ChiSquare.DegreesOfFreedom)).
		WithField("p", newStatisticCell(b.ChiSquare.P))
}

func (b sampleReport) buildJSON(frequencies report.Table) report.Object {
	most, least := b.findExtremeLeaders()
	duration := report.Object{}.
		WithField("mean", newStatisticCell(b.sample.MeanDuration)).
		WithField("standard_error", report.NewFloatCell(b.sample.MeanError, standardErrDigits))
	return newObject(withSeed(b.Job, b.seed)).
		WithField("runs", report.NewIntCell(b.sample.Runs)).
		WithField("test", b.newTestObject()).
		WithField("no_leader", report.NewIntCell(b.sample.NoLeader)).
		WithField("most_frequent", b.newLeaderObject(most)).
		WithField("least_frequent", b.newLeaderObject(least)).
		WithField("frequencies", frequencies).
		WithField("duration", duration)
}
