package command

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFormatVersion(t *testing.T) {
	assert.Equal(t, "(devel) (commit unknown)", formatVersion(new(debug.BuildInfo)))
	info := &debug.BuildInfo{
		Main: debug.Module{Version: "v1.2.3"},
		Settings: []debug.BuildSetting{
			{Key: "vcs.revision", Value: "0123456789abcdef0123"}, {Key: "vcs.modified", Value: "true"},
		},
	}
	assert.Equal(t, "v1.2.3 (commit 0123456789ab, modified)", formatVersion(info))
}

func TestFormatCommandLineQuotesArgumentsAndOmitsWorkers(t *testing.T) {
	args := []string{"table", "--workers", "3", "path:2..4", "--workers=2", "--caption", "it's $5"}
	assert.Equal(t, `tggsolve table path:2..4 --caption 'it'\''s $5'`, formatCommandLine(args))
}
