package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/internal/safefile"
	"tggsolve/proofs"
	"tggsolve/state/graphio"
)

var (
	witnessFilePattern = regexp.MustCompile(`(?i)^size\d+-(\d+|max)\.txt$`)
	unsafeNamePattern  = regexp.MustCompile(`[^\pL\d_]+`)
)

func checkWitnessDirectory(directory string) error {
	if directory == "" {
		return errors.New("--witnesses is empty; expected a directory")
	}
	if _, err := os.ReadDir(directory); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--witnesses: %w", err)
	}
	return nil
}

// saveWitnesses never replaces or deletes a file. If a directory has a witness
// file that this census would not write with the same content, it writes nothing.
func (r *censusCommand) saveWitnesses(ctx context.Context, variants []job.Variant, files []witnessFiles) error {
	directories := r.listWitnessDirectories(variants)
	contentByPath := map[string][]byte{}
	for i := range variants {
		for name, witness := range files[i] {
			var content bytes.Buffer
			input := graphio.Input{Graph: witness.Graph, Coords: r.readOptions.Coords}
			if err := graphio.Write(&content, input); err != nil {
				return err
			}
			contentByPath[filepath.Join(directories[i], name)] = content.Bytes()
		}
	}
	for _, directory := range append(directories, r.witnessDirectory) {
		if err := checkExistingFiles(directory, contentByPath); err != nil {
			return addHint(err, "Give --witnesses a new directory, or delete the old files.")
		}
	}
	for _, directory := range directories {
		if err := os.MkdirAll(directory, fs.ModePerm); err != nil {
			return err
		}
	}
	return r.files.CreateFiles(ctx, contentByPath)
}

// listWitnessDirectories returns the directory of each variant. Several have a subdirectory each.
func (r *censusCommand) listWitnessDirectories(variants []job.Variant) []string {
	if len(variants) == 1 {
		return []string{r.witnessDirectory}
	}
	var directories []string
	for _, name := range job.Compare(variants...).Names {
		name = cmp.Or(strings.Trim(unsafeNamePattern.ReplaceAllString(name, "-"), "-"), "rules")
		directory := filepath.Join(r.witnessDirectory, name)
		for slices.ContainsFunc(directories, func(other string) bool { return strings.EqualFold(other, directory) }) {
			directory += fmt.Sprint("-", len(directories)+1)
		}
		directories = append(directories, directory)
	}
	return directories
}

// witnessFiles are the graphs of one census to save, by file name.
type witnessFiles map[string]proofs.CensusGraph

func nameExclusionFiles(c *proofs.ParameterCensus) witnessFiles {
	witnesses := witnessFiles{}
	for i, summary := range c.Sizes {
		for rank, exclusion := range summary.Exclusions {
			witnesses[fmt.Sprintf("size%d-%d.txt", i+1, rank+1)] = exclusion.Graph
		}
	}
	return witnesses
}

func nameWitnessFiles(c *proofs.Census) witnessFiles {
	witnesses := witnessFiles{}
	for i, summary := range c.Sizes {
		for rank, witness := range summary.Witnesses {
			witnesses[fmt.Sprintf("size%d-%d.txt", i+1, rank+1)] = witness
		}
		if summary.DeviationWitness.Graph != nil {
			witnesses[fmt.Sprintf("size%d-max.txt", i+1)] = summary.DeviationWitness
		}
	}
	return witnesses
}

// checkExistingFiles rejects a witness file in directory that would be replaced, or would remain as a stale one.
func checkExistingFiles(directory string, contentByPath map[string][]byte) error {
	entries, err := os.ReadDir(directory)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if !witnessFilePattern.MatchString(entry.Name()) {
			continue
		}
		path := filepath.Join(directory, entry.Name())
		content, isPlanned := contentByPath[path]
		if _, err := safefile.IsPresent(path, content); err != nil || !isPlanned {
			return fmt.Errorf("no witness was saved: %s exists, and is not from this census", path)
		}
	}
	return nil
}
