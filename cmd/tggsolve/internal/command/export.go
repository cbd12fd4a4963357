package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/internal/safefile"
	"tggsolve/ctmc/export"
	"tggsolve/internal/enum"
)

// An exportFormat is a kind of file that another tool reads.
type exportFormat uint8

const (
	noFormat exportFormat = iota
	prismFormat
	propertiesFormat
	matrixMarketFormat
	dotFormat
)

func (f exportFormat) String() string { return enum.Format(f, "", "prism", "props", "mtx", "dot") }

var exportFormatsByExtension = map[string]exportFormat{
	".prism": prismFormat, ".sm": prismFormat, ".props": propertiesFormat, ".csl": propertiesFormat,
	".mtx": matrixMarketFormat, ".dot": dotFormat, ".gv": dotFormat,
}

// An exportCommand holds the flags of the command.
type exportCommand struct {
	*application
	format         exportFormat
	isLiteral      bool
	propertiesPath string
}

// newExportCommand returns the command "export".
func newExportCommand(app *application) *cobra.Command {
	r := &exportCommand{application: app}
	command := &cobra.Command{
		Use:   "export GRAPH",
		Short: "Write the chain for Storm, PRISM, SciPy or Graphviz",
		Long: `Write the Markov chain for another tool, with a label for each elected vertex.

  prism  a model for Storm or PRISM; with -o, a new .props file is written beside it
  props  the properties alone
  mtx    the generator, in Matrix Market format
  dot    the state diagram, for Graphviz

` + graphHelp,
		Example: `  tggsolve export examples/five.txt --rules printed -o five.prism
  tggsolve export triangle:4 -o five.prism --props five.props
  tggsolve export triangle:5 --to mtx`,
		Args: oneGraph,
		RunE: func(command *cobra.Command, args []string) error {
			if err := r.resolveFormat(command); err != nil {
				return err
			}
			return app.runOnGraph(r.exportJob)(command, args)
		},
	}
	addEnumFlag(command, &r.format, "to", "the format",
		prismFormat, propertiesFormat, matrixMarketFormat, dotFormat)
	command.Flags().BoolVar(&r.isLiteral, "literal", false,
		"evaluate the rules and store the weights in a prism model, relying on no lemma")
	command.Flags().StringVar(&r.propertiesPath, "props", "",
		"write the properties of a prism model to this `file`, even if it exists")
	extensions := slices.Sorted(maps.Keys(exportFormatsByExtension))
	return app.declare(command, commandSpec{
		flags:      []*pflag.FlagSet{app.newGraphFlags()},
		extensions: extensions, formatFlagName: "to",
	})
}

func (r *exportCommand) resolveFormat(command *cobra.Command) error {
	r.format = cmp.Or(r.format, exportFormatsByExtension[lowerExtension(r.outputPath)])
	switch {
	case r.format == noFormat:
		return newUsageError(command, errors.New("export takes its format from --to: prism, props, mtx or dot"))
	case r.format != prismFormat:
		return r.rejectFlags(fmt.Sprintf("on the format %v", r.format), "literal", "props")
	case r.propertiesPath != "":
		return r.files.AddOutput(r.propertiesPath)
	}
	return nil
}

func (r *exportCommand) newChain(j job.Job) export.Chain {
	chain := export.Chain{
		Model: j.Model(), Options: r.chainOptions(), Literal: r.isLiteral,
		Name: j.FormatName(), Order: j.Order(), Names: j.Names, Parameters: job.FormatParameters(j.Parameters),
	}
	if j.HasPoints() {
		chain.Points = make([][2]int, j.Graph.Len())
		for v := range chain.Points {
			point := j.Point(v)
			chain.Points[v] = [2]int{point.X, point.Y}
		}
	}
	if r.outputPath == "" && term.IsTerminal(int(os.Stdout.Fd())) {
		chain.Options.Progress = nil // the bar would be mixed with the output
	}
	return chain
}

func (r *exportCommand) exportJob(ctx context.Context, j job.Job) error {
	// An error in the model must not be reported as one of the output file.
	if _, err := j.Model().Compile(); err != nil {
		return j.LocateError(err)
	}
	chain := r.newChain(j)
	write := chain.WriteDOT
	switch r.format {
	case prismFormat:
		return addLimitHint(r.exportModel(ctx, chain))
	case propertiesFormat:
		return r.writeOutput(ctx, chain.WriteProperties)
	case matrixMarketFormat:
		write = chain.WriteMatrixMarket
	}
	err := r.writeOutput(ctx, func(w io.Writer) error { return write(ctx, w) })
	return addLimitHint(err, "--to prism needs no list of states, except under simplicial.")
}

// exportModel writes the PRISM model, and then its properties if they have a file.
func (r *exportCommand) exportModel(ctx context.Context, chain export.Chain) error {
	var properties bytes.Buffer
	if err := chain.WriteProperties(&properties); err != nil {
		return err
	}
	propertiesPath := r.propertiesPath
	if propertiesPath == "" {
		var err error
		propertiesPath, err = r.chooseDefaultPropertiesPath(properties.Bytes())
		if err != nil {
			return err
		}
	}
	err := r.writeOutput(ctx, func(w io.Writer) error { return chain.WritePRISM(ctx, w) })
	if err != nil || propertiesPath == "" {
		return err
	}
	return r.files.Write(ctx, propertiesPath, adaptWriterTo(&properties))
}

// chooseDefaultPropertiesPath returns the path beside the model, or "" if no properties are to be
// written. The user did not name that file, so one that exists is kept.
func (r *exportCommand) chooseDefaultPropertiesPath(properties []byte) (string, error) {
	info, err := os.Stat(r.outputPath)
	isStream := r.outputPath == "" || strings.HasPrefix(r.outputPath, "/dev/") || err == nil && !info.Mode().IsRegular()
	if isStream {
		return "", nil
	}
	path := strings.TrimSuffix(r.outputPath, filepath.Ext(r.outputPath)) + ".props"
	if path == r.outputPath {
		return "", errors.New("the model cannot be named .props, which is the name of its properties; add --props FILE")
	}
	isPresent, err := safefile.IsPresent(path, properties)
	if errors.Is(err, safefile.ErrOtherContent) {
		err = fmt.Errorf("%s exists, and does not hold the properties of this model", path)
		return "", addHint(err, "--props FILE names the file for the properties, which is then replaced.")
	}
	if isPresent || err != nil {
		return "", err
	}
	return path, r.files.AddOutput(path)
}
