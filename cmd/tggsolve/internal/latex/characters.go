package latex

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// nativeCharacters are those beyond ASCII that pdfLaTeX sets in every font encoding, with no package.
const nativeCharacters = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ" +
	"ĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž–—‘’“”¡¿"

// textCommands holds the characters that need a command in text mode.
var textCommands = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '&': `\&`, '#': `\#`, '_': `\_`, '%': `\%`,
	'~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `\textless{}`, '>': `\textgreater{}`,
	'|': `\textbar{}`, '[': "{[}", ']': "{]}", '*': "{*}", '"': `\texttt{"}`, '`': "\\`{}",
	'\u00a0': "~", '…': `\dots{}`,
	'$': `$\mathdollar$`, '§': `$\mathsection$`, // their text forms are bitmaps without cm-super
	'Ð': `\UseTextSymbol{T1}{\DH}`, 'ð': `\UseTextSymbol{T1}{\dh}`,
	'Đ': `\UseTextSymbol{T1}{\DJ}`, 'đ': `\UseTextSymbol{T1}{\dj}`,
	'Þ': `\UseTextSymbol{T1}{\TH}`, 'þ': `\UseTextSymbol{T1}{\th}`,
	'«': `\UseTextSymbol{T1}{\guillemotleft}`, '»': `\UseTextSymbol{T1}{\guillemotright}`,
}

// mathCommands holds the characters that are set in mathematics mode. No Greek text font is required that way.
var mathCommands = map[rune]string{
	'α': `\alpha`, 'β': `\beta`, 'γ': `\gamma`, 'δ': `\delta`, 'ε': `\varepsilon`, 'ζ': `\zeta`, 'η': `\eta`,
	'θ': `\theta`, 'ι': `\iota`, 'κ': `\kappa`, 'λ': `\lambda`, 'μ': `\mu`, 'ν': `\nu`, 'ξ': `\xi`, 'ο': "o",
	'π': `\pi`, 'ρ': `\rho`, 'ς': `\varsigma`, 'σ': `\sigma`, 'τ': `\tau`, 'υ': `\upsilon`, 'φ': `\varphi`,
	'χ': `\chi`, 'ψ': `\psi`, 'ω': `\omega`, 'ϕ': `\phi`, 'ϵ': `\epsilon`, 'ϑ': `\vartheta`, 'µ': `\mu`,
	'Α': `\mathrm{A}`, 'Β': `\mathrm{B}`, 'Γ': `\Gamma`, 'Δ': `\Delta`, 'Ε': `\mathrm{E}`, 'Ζ': `\mathrm{Z}`,
	'Η': `\mathrm{H}`, 'Θ': `\Theta`, 'Ι': `\mathrm{I}`, 'Κ': `\mathrm{K}`, 'Λ': `\Lambda`, 'Μ': `\mathrm{M}`,
	'Ν': `\mathrm{N}`, 'Ξ': `\Xi`, 'Ο': `\mathrm{O}`, 'Π': `\Pi`, 'Ρ': `\mathrm{P}`, 'Σ': `\Sigma`,
	'Τ': `\mathrm{T}`, 'Υ': `\Upsilon`, 'Φ': `\Phi`, 'Χ': `\mathrm{X}`, 'Ψ': `\Psi`, 'Ω': `\Omega`,
	'−': "-", '×': `\times`, '·': `\cdot`, '±': `\pm`, '≤': `\le`, '≥': `\ge`, '≠': `\ne`, '≈': `\approx`,
	'→': `\to`, '←': `\gets`, '∞': `\infty`, '∈': `\in`, '°': `^` + FormatScript(`\circ`),
}

// accentCommands holds, for each combining mark, its command in text mode and in mathematics mode.
var accentCommands = map[rune]struct{ text, math string }{
	'\u0300': {text: "\\`", math: `\grave`}, '\u0301': {text: `\'`, math: `\acute`},
	'\u0302': {text: `\^`, math: `\hat`}, '\u0303': {text: `\~`, math: `\tilde`},
	'\u0304': {text: `\=`, math: `\bar`}, '\u0306': {text: `\u`, math: `\breve`},
	'\u0307': {text: `\.`, math: `\dot`}, '\u0308': {text: `\"`, math: `\ddot`},
	'\u030a': {text: `\r`}, '\u030b': {text: `\H`}, '\u030c': {text: `\v`}, '\u0323': {text: `\d`},
	'\u0326': {text: `\textcommabelow`}, '\u0327': {text: `\c`}, '\u0328': {text: `\UseTextAccent{T1}{\k}`},
}

// encodeCharacter returns the source of r, or false if pdfLaTeX cannot typeset it.
func encodeCharacter(r rune) (source string, ok bool) {
	if command, ok := textCommands[r]; ok {
		return command, true
	}
	if r < 0x80 || strings.ContainsRune(nativeCharacters, r) {
		return string(r), true
	}
	if command, ok := mathCommands[r]; ok {
		return "$" + command + "$", true
	}
	return encodeAccentedLetter(r)
}

// encodeAccentedLetter handles a Latin or Greek letter with one accent.
func encodeAccentedLetter(r rune) (source string, ok bool) {
	parts := []rune(norm.NFD.String(string(r)))
	if len(parts) != 2 {
		return "", false
	}
	letter, accent := parts[0], accentCommands[parts[1]]
	if command, ok := mathCommands[letter]; ok && accent.math != "" {
		return "$" + accent.math + "{" + command + "}$", true
	}
	if letter >= 0x80 || accent.text == "" {
		return "", false
	}
	const firstMarkBelow = '\u0323'
	if (letter == 'i' || letter == 'j') && parts[1] < firstMarkBelow {
		return accent.text + `{\` + string(letter) + "}", true // the dotless form
	}
	return accent.text + "{" + string(letter) + "}", true
}
