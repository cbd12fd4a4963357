package text

import (
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadAllDecodesText(t *testing.T) {
	for name, raw := range map[string]string{
		"LF": "a\nb", "CRLF": "a\r\nb", "CR": "a\rb", "UTF-8 BOM": "\xef\xbb\xbfa\nb",
		"UTF-16LE": "\xff\xfea\x00\n\x00b\x00", "UTF-16BE": "\xfe\xff\x00a\x00\n\x00b",
	} {
		t.Run(name, func(t *testing.T) {
			actual, err := ReadAll(strings.NewReader(raw), 8)
			require.NoError(t, err)
			assert.Equal(t, "a\nb", actual)
		})
	}
}

func TestReadAllRejectsLongAndBinaryFiles(t *testing.T) {
	_, err := ReadAll(strings.NewReader("123456789"), 8)
	assert.ErrorContains(t, err, "limit of 8 B")
	_, err = ReadAll(strings.NewReader("PK\x03\x04\x00"), 8)
	assert.ErrorIs(t, err, ErrNotText)
}

func TestNewLineScannerDecodesText(t *testing.T) {
	for name, raw := range map[string]string{
		"LF": "a\nb\n", "CRLF": "a\r\nb\r\n", "CR": "a\rb\r", "UTF-16": "\xff\xfea\x00\r\x00\n\x00b\x00",
	} {
		t.Run(name, func(t *testing.T) {
			scanner := NewLineScanner(iotest.OneByteReader(strings.NewReader(raw)), 8)
			var lines []string
			for scanner.Scan() {
				lines = append(lines, scanner.Text())
			}
			assert.Equal(t, []string{"a", "b"}, lines)
		})
	}
}

func TestEscapeControls(t *testing.T) {
	assert.Equal(t, `a\nb\x1b[2J é`, EscapeControls("a\nb\x1b[2J é"))
}
