package command

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"tggsolve/cmd/internal/job"
)

// readVersion returns the module version, with the commit that the program was built from.
func readVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}
	return formatVersion(info)
}

func formatVersion(info *debug.BuildInfo) string {
	const abbreviatedLength = 12
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	commit := cmp.Or(settings["vcs.revision"], "unknown")
	commit = commit[:min(len(commit), abbreviatedLength)]
	if settings["vcs.modified"] == "true" {
		commit += ", modified"
	}
	return fmt.Sprintf("%s (commit %s)", cmp.Or(info.Main.Version, "(devel)"), commit)
}

// formatProvenance returns the line that a generated LaTeX file records in a comment.
func formatProvenance() string {
	return fmt.Sprintf("tggsolve %s: %s", readVersion(), formatCommandLine(os.Args[1:]))
}

// formatCommandLine omits --workers, so that the output is identical for any worker count.
func formatCommandLine(args []string) string {
	words := []string{"tggsolve"}
	for i, arg := range args {
		if arg != "--workers" && !strings.HasPrefix(arg, "--workers=") && (i == 0 || args[i-1] != "--workers") {
			words = append(words, arg)
		}
	}
	return job.FormatCommand(words)
}
