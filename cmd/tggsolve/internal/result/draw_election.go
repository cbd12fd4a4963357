package result

import (
	"slices"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/figure"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/state/graphio"
)

// A Drawing shows one graph, either as a figure or as pictures in text.
type Drawing struct {
	Figure  figure.Election
	summary report.Summary // precedes the pictures
}

// NewBareDrawing returns a drawing of the graph without an election.
func NewBareDrawing(input graphio.Input, labels []figure.VertexLabel) Drawing {
	j := job.Job{Input: input}
	return Drawing{
		Figure:  figure.Election{Caption: "The graph " + j.FormatName() + ".", Input: j.Input, Labels: labels},
		summary: summarizeGraph(j),
	}
}

// NewDrawing returns a drawing of one graph with the answer to each job.
func NewDrawing(jobs []job.Job, answers []Answer, labels []figure.VertexLabel) (Drawing, error) {
	d := Drawing{Figure: figure.Election{Input: jobs[0].Input, Labels: labels}, summary: summarizeJobs(jobs)}
	subject := "Probability of election"
	names := job.Compare(job.ListVariants(jobs)...).Names
	for i, j := range jobs {
		outcome, verdict := answers[i].newFigureOutcome()
		outcome.Name = names[i]
		var err error
		outcome.Initial, outcome.Tree, err = computeInitialState(j)
		if err != nil {
			return Drawing{}, j.LocateVertexError(err)
		}
		d.Figure.Outcomes = append(d.Figure.Outcomes, outcome)
		d.summary = append(d.summary, qualifySummary(report.Summary{verdict}, names, i)...)
		if answers[i].Sample != nil {
			subject = "Estimated probability of election"
		}
	}
	d.Figure.Caption = job.FormatCaption(subject, jobs...)
	_, d.Figure.Description = job.BuildLegend(jobs, jobs[0].Seed != nil)
	return d, nil
}

func (a Answer) newFigureOutcome() (outcome figure.Outcome, verdict report.SummaryField) {
	if a.Sample == nil {
		outcome.Probabilities = a.Solution.Probabilities
		outcome.Digits = int(a.Precision)
		outcome.IsUniform = a.Solution.Uniform()
		return outcome, a.Precision.summarizeVerdict(a.Solution)
	}
	outcome.SampleName = describeSample(a.Sample, a.Seed)
	for _, winCount := range a.Sample.Wins {
		outcome.Estimates = append(outcome.Estimates, a.Sample.EstimateProbability(winCount))
	}
	verdict = report.NewSummaryField("Sampled", "%s, because the exact solution exceeds a limit", outcome.SampleName)
	return outcome, verdict
}

// BuildReport draws each outcome in text.
func (d Drawing) BuildReport() (report.Report, error) {
	sections := []report.Section{d.summary}
	var keys []report.Section
	for i := range max(1, len(d.Figure.Outcomes)) {
		lines, key, err := d.Figure.FormatText(i)
		if err != nil {
			return report.Report{}, err
		}
		if len(d.Figure.Outcomes) > 1 {
			sections = append(sections, report.Note(d.Figure.Outcomes[i].Name+":"))
		}
		sections = append(sections, report.Picture(lines))
		keys = append(keys, report.Note(key))
	}
	return report.Report{Sections: append(sections, slices.Compact(keys)...)}, nil
}
