package backend

import (
	"encoding/json/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tggsolve/internal/testkit"
)

// storedLink must open in every later version. It holds the counterexample after one move.
const storedLink = "v1.eJxUkMFqBCEQRP-lzh1wZjcXb_mFvUofZDVGEDdou5sw-O9BMyQ7l4LXXRZlb3DFPmIO0BuSFYlXDw0p0ebQki0g3H0Z4" +
	"wptNnxBr4Rv6Jel0zOuOy4T1YH-vGpfMsG7MCPNmU5M5kwrkzntukxVTGadupBi7oS7HcVkvNtQWhoJ-Cwxi3cgyC2E5B204" +
	"U7_hsMGl1cwoVgZH73echWbBX3MWv4tpJgJsV5azvM0UponfETn61uuD18q9LtN1fefAQBTgmLD"

func TestStoredLinkOpens(t *testing.T) {
	for name, link := range map[string]string{
		"unchanged": storedLink, "in a sentence": storedLink + "). Try it",
		"padded": storedLink + "==", "escaped padding": storedLink + "%3D",
		"wrapped": storedLink[:70] + "\r\n" + storedLink[70:],
	} {
		t.Run(name, func(t *testing.T) {
			opened := mergeMessages(t, Request{Link: link})
			require.Empty(t, opened.Error)
			merged := submitDocument(t, *opened.Document)
			assert.Equal(t, []string{"3/10", "1/5", "2/5", "1/10", "0"}, listFractions(merged.Solution))
			assert.Len(t, merged.Analysis.Position.History, 1)
			assert.Equal(t, "completed-edited, rate constant", submitVariant(t, *opened.Document, 1).Analysis.Name)
		})
	}
}

// wholeLink was written by version 1 of the page, and has every field of that version.
const wholeLink = "v1.eJxUkUGL2zAQhf_K8E4JHWic3gQ55NBrC73aoijxRBE4cpFGThfj_77I2SWbi0DzPR6jTzP65O4hepgZg1MNZ4GBpuCiL" +
	"4NLYIT8-3LJojCaijAmSTWWYdoZ_2F2jLf1vEvwV4XZL_wFNE_QvID9E_xYLEN6v5a2O24stw3vrV0Yk6vLaCUzUhlqBvmcwj8FQ0fvB-lhW" +
	"sufU4NeLjSErH9v4yR545mmrekiEVESLSlSW8mmoW80bW0XsfCzXN1pkJduHGH5Y24eS9CB2pmiuwkdqMOxA1OsAk5jSSvt8OtnB8uk4xqpN" +
	"1osGMlptfx4PX2nXnwSQZWQSqwKGt5ZW9X_KTGu3_Nwfw295GPMd0kZRlOR5X0AmA2Pcw"

func TestEveryFieldOfVersion1Opens(t *testing.T) {
	opened := mergeMessages(t, Request{Link: wholeLink})
	require.Empty(t, opened.Error)
	stored := testkit.Must(decompress(strings.TrimPrefix(wholeLink, "v1.")))
	assert.JSONEq(t, string(stored), encodeJSON(opened.Document))
	for _, field := range []string{"isOffset", "weight", "toggled", "script", "table", "rate", "hidesAnswers"} {
		assert.Contains(t, string(stored), `"`+field+`"`)
	}
	assert.Len(t, submitDocument(t, *opened.Document).Analysis.Position.History, 1)
}

// newRedrawnRing returns a ring of four vertices, of which vertex 1 was erased and drawn again.
func newRedrawnRing(source string, run ...[2]int) Document {
	return Document{
		Drawing: Drawing{
			Lattice:  "none",
			Vertices: []Vertex{{Name: "0"}, {Name: "2", X: 1}, {Name: "3", X: 2}, {Name: "1", X: 3}},
			Edges:    [][2]int{{0, 3}, {3, 1}, {1, 2}, {2, 0}},
		},
		Variants: []Variant{{Rules: "script", Script: "def list_moves(g, v):\n    return " + source}},
		Run:      run, IsRunning: true,
	}
}

func TestScriptSeesTheCommandsNumbering(t *testing.T) {
	merged := submitDocument(t, newRedrawnRing("[move(1)] if v != 1 else []"))
	assert.Equal(t, []string{"0", "0", "0", "1"}, listFractions(merged.Solution))
	assert.Equal(t, []int{0, 3, 1, 2}, merged.Graph.Order)
}

func TestRunOfVersion1IsMigrated(t *testing.T) {
	openAsVersion1 := func(document Document) Message {
		link := strings.Replace(testkit.Must(encodeLink(document)), linkVersion, firstLinkVersion, 1)
		opened := mergeMessages(t, Request{Link: link})
		require.Empty(t, opened.Error)
		return opened
	}
	t.Run("the move has another index", func(t *testing.T) {
		document := newRedrawnRing("[move(1, {u: 7}) for u in g.neighbors(v)]", [2]int{0, 0})
		opened := openAsVersion1(document)
		assert.Equal(t, document.Drawing, opened.Document.Drawing)
		assert.Equal(t, "7", submitDocument(t, *opened.Document).Analysis.Position.Vertices[2].Label)
		assert.Empty(t, opened.Warning)
	})
	t.Run("the move needs the old numbering", func(t *testing.T) {
		opened := openAsVersion1(newRedrawnRing("[move(1)] if v != 1 else []", [2]int{3, 0}))
		merged := submitDocument(t, *opened.Document)
		assert.Equal(t, []string{"0", "1", "0", "0"}, listFractions(merged.Solution))
		assert.Equal(t, []string{"0", "1", "2", "3"}, merged.Graph.Labels)
		assert.Len(t, merged.Analysis.Position.History, 1)
		assert.Contains(t, opened.Warning, "now named in that order")
	})
}

func TestLinkWithRunAndUnfinishedRateOpens(t *testing.T) {
	document := newDocument(t, "path:3", Variant{Rate: "weight +"})
	document.Run = [][2]int{{0, 0}}
	opened := testkit.Must(openLink(testkit.Must(encodeLink(document))))
	assert.JSONEq(t, encodeJSON(document), encodeJSON(opened.Document))
}

func TestTruncatedLinkIsRejected(t *testing.T) {
	for length := range len(storedLink) {
		_, err := openLink(storedLink[:length])
		assert.ErrorContains(t, err, "damaged", "length %d", length)
	}
}

func TestInvalidDocumentInLinkIsRejected(t *testing.T) {
	for name, damage := range map[string]func(d *Document){
		"no rule set":       func(d *Document) { d.Variants = nil },
		"unknown rule set":  func(d *Document) { d.Variants[0].Rules = "other" },
		"unknown lattice":   func(d *Document) { d.Drawing.Lattice = "cubic" },
		"unnamed vertex":    func(d *Document) { d.Drawing.Lattice = "none" },
		"repeated point":    func(d *Document) { d.Drawing.Vertices = append(d.Drawing.Vertices, Vertex{}) },
		"fractional point":  func(d *Document) { d.Drawing.Vertices[0].X = 2.25 },
		"distant point":     func(d *Document) { d.Drawing.Vertices = append(d.Drawing.Vertices, Vertex{X: 1e300}) },
		"missing endpoint":  func(d *Document) { d.Drawing.Edges[0][0] = 3 },
		"long edge":         func(d *Document) { d.Drawing.Edges[0] = [2]int{0, 2} },
		"missing vertex":    func(d *Document) { d.Run = [][2]int{{-1, 0}} },
		"inactive vertex":   func(d *Document) { d.Run = [][2]int{{1, 0}} },
		"removed vertex":    func(d *Document) { d.Run = [][2]int{{0, 0}, {0, 0}} },
		"script name":       func(d *Document) { d.Variants[0].ScriptName = "../a.star" },
		"too long a script": func(d *Document) { d.Variants[0].Script = strings.Repeat("#", maxDocumentBytes) },
	} {
		t.Run(name, func(t *testing.T) {
			document := newDocument(t, "path:3")
			damage(&document)
			_, err := openLink(testkit.Must(encodeLink(document)))
			assert.ErrorContains(t, err, "damaged")
		})
	}
}

// A fuzzer cannot find zlib's checksum, so it mutates the document inside the link.
func FuzzLink(f *testing.F) {
	f.Add(testkit.Must(decompress(strings.TrimPrefix(storedLink, "v1."))))
	for _, content := range []string{"ktree:2x5", "rectangle:2x2", ring} {
		f.Add([]byte(encodeJSON(newDocument(f, content, scriptVariant, Variant{}))))
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var document Document
		if json.Unmarshal(encoded, &document) != nil {
			return
		}
		if opened, err := openLink(testkit.Must(encodeLink(document))); err == nil {
			opened.Document.HidesAnswers = true
			for variantIndex := range document.Variants {
				assert.NotNil(t, submitVariant(t, *opened.Document, variantIndex).Analysis)
			}
		}
	})
}
