package redact

import (
	"strings"
	"unicode"
)

// keyLineWidth is the narrowest that PEM and OpenSSH wrap a key's body.
const keyLineWidth = 64

// findKeyBlocks finds private keys, also those that have lost their first line, their last, or both.
func findKeyBlocks(text string) (spans []span) {
	at, prefixWords, inKey, afterBody := 0, 0, false, false
	for whole := range strings.Lines(text) {
		line := strings.TrimSpace(whole)
		start := at + strings.Index(whole, line)
		at += len(whole)
		isBody := isBase64(line) && (inKey || afterBody && isRandom(line) || len(line) >= keyLineWidth && isRandom(line))
		switch opening := strings.Index(line, "-----BEGIN"); {
		case opening >= 0 && strings.Contains(line, "PRIVATE KEY"):
			inKey, prefixWords = !strings.Contains(line, "-----END"), len(strings.Fields(line[:opening]))
			if inline := inlineKey(line, opening); inline.start < inline.end {
				spans = append(spans, span{start + inline.start, start + inline.end})
			}
		case isBody && afterBody:
			spans[len(spans)-1].end = start + len(line)
		case isBody:
			spans = append(spans, span{start, start + len(line)})
		case strings.Contains(line, "-----END"):
			inKey = false
		case inKey && len(strings.Fields(line)) >= max(1, prefixWords) && !strings.Contains(line, "Proc-Type") && !strings.Contains(line, "DEK-Info"):
			// A body behind a prefix, as a diff or a log gives it.
			word := line[strings.LastIndexAny(line, " \t:-")+1:]
			if inKey = (isBase64(word) || word == "") && len(strings.Fields(line)) <= prefixWords+1; inKey && word != "" {
				spans = append(spans, span{start + len(line) - len(word), start + len(line)})
			}
		}
		afterBody = isBody
	}
	return spans
}

// inlineKey is the body of a key that stands on one line, as in JSON.
func inlineKey(line string, opening int) span {
	_, rest, found := strings.Cut(line[opening+len("-----BEGIN"):], "-----")
	body, _, _ := strings.Cut(rest, "-----END")
	if !found || len(body) < 16 {
		return span{}
	}
	return span{len(line) - len(rest), len(line) - len(rest) + len(body)}
}

func isBase64(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+/=", r)
	})
}

// isRandom tells encoded bytes from paths, names and hashes, by how often the letter case changes.
func isRandom(text string) bool {
	changes := 0
	for i := 1; i < len(text); i++ {
		if unicode.IsUpper(rune(text[i])) != unicode.IsUpper(rune(text[i-1])) {
			changes++
		}
	}
	upper := len(text) - len(strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return -1
		}
		return r
	}, text))
	return changes*5 >= len(text) && upper*5 >= len(text)
}
