package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A contextRule knows a secret by what stands around it. The secret is the first group that matched.
type contextRule struct {
	keywords []string
	pattern  func() *regexp.Regexp
}

func rule(keywords, pattern string) contextRule {
	return contextRule{strings.Split(keywords, "|"), sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(pattern)
	})}
}

const (
	quoted = `"((?:[^"\\]|\\.)+)"|'([^']+)'`
	// An unclosed quote counts, since a line may have been cut inside it.
	value    = `(?:` + quoted + `|["']?((?:[^\s"'\\;&|)]|\\.)+))`
	argument = `(?:` + quoted + `|([^\s"';&|-][^\s;&|]*))`
	// A secret's name ends with its telling word, which spares TOKEN_FILE, password_length and max_tokens.
	secretName = `(?i:passw(?:or)?d|passphrase|(?:\b|_|-)pass|[_-]pwd|[_-]pw|secret|token|credentials?|[_-]auth|` +
		`(?:api|access|secret|private|signing|encryption|master|license|account|auth|app|client)[_-]?key|secret_key_base)`
	secretWords = "pass|_pw|-pw|secret|token|credential|auth|key"
	sameCommand = `\b[^|;&]*?\s`
)

var contextRules = sync.OnceValue(func() []contextRule {
	return []contextRule{
		rule(secretWords, secretName+`(?:_?\d+)?(?:=|["']?\s+=\s+|["']\s*[:=]\s*|\s*=>\s*)`+value),
		rule("_key=", `\b[A-Z0-9_]+_KEY=`+value),
		// After a colon, prose such as "unexpected token: else" is told apart by the name starting its line.
		rule(secretWords, `^[\s>*<-]*[\w.-]*`+secretName+`:\s+(?:`+quoted+`|(\S+)\s*$)`),
		rule(secretWords, secretName+`(?::| is)\s+([^\s"']*(?:[A-Za-z][^\s"']*\d|\d[^\s"']*[A-Za-z])[^\s"']{2,})`),
		rule(secretWords, `\s--?[\w-]*`+secretName+`\s+`+argument),
		rule("set", `\b(?:setenv|set)\s+(?:-\w+\s+)*[\w./:@-]*`+secretName+`\s+`+argument),
		rule("://", `://[^\s/:@]*:([^\s/]+)@`),
		rule("://", `://([\w-]{20,})@`),
		rule("sig=|signature=|key=", `(?i)[?&](?:key|sig|(?:x-\w+-)?signature)=([^\s&"']{8,})`),
		rule("authorization", `(?i)authorization["']?\s*[:=]\s*["']?(?:(?:bearer|basic|token|digest|bot|apikey)\s+([^\s"']+)|([^\s"']{16,}))`),
		rule("bearer ", `(?i)\bbearer ([\w.~+/=-]{16,})`),
		rule(secretWords, `["'][\w-]*`+secretName+`:\s*([^\s"']+)["']`),
		rule("cookie:", `(?i)\b(?:set-)?cookie:\s*([^"'=]+=[^"']+)`),
		rule("curl|http|xh ", `\b(?:curl|https?|xh)`+sameCommand+`(?:-[a-zA-Z]*[uUa]\s*|--(?:proxy-)?user[\s=]|--auth[\s=])(?:"[^":]*:([^"]+)"|'[^':]*:([^']+)'|[^\s:/]*:([^\s/]\S*))`),
		rule("mysql|mariadb|7z|rar", `\b(?:mysql\w*|mariadb[\w-]*|7za?|(?:un)?rar)`+sameCommand+`-p`+argument),
		rule("sshpass|login|mongo", `\b(?:sshpass|login|mongo\w*)(?:\s+-[^p]\S*|\s+[^\s|;&-]\S*)*?\s+-p\s*`+argument),
		rule("redis-cli", `\bredis-cli`+sameCommand+`-a\s+`+argument),
		rule("zip|sqlcmd|mosquitto", `\b(?:(?:un)?zip|sqlcmd|mosquitto_\w+)`+sameCommand+`-P\s*`+argument),
		rule("ldap", `\bldap\w+`+sameCommand+`-w\s*`+argument),
		rule("ssh-keygen", `\bssh-keygen`+sameCommand+`-[NP]\s*`+argument),
		rule("htpasswd", `\bhtpasswd\s+-\w*b\w*\s[^|;&]*\s`+argument),
		rule("openssl", `\bopenssl`+sameCommand+`(?:-k\s+|-pass\w*\s+pass:)`+argument),
		rule("storepass|keypass", `\s-(?:store|key)pass\s+`+argument),
		rule("identified|password", `(?i)\b(?:identified(?: with \w+)? by|(?:with|encrypted|login) password)\s+(?:`+quoted+`)`),
		rule("machine ", `\bmachine \S+ login \S+ password (\S+)`),
		rule("sudo -s|-stdin|chpasswd|with-token", `\b(?:echo|printf)\s+(?:-n\s+|'%s'\s+)?`+argument+`\s*\|\s*(?:sudo -S|.*(?:-stdin|chpasswd|--with-token))`),
	}
})

func findInContext(text, lower string) (spans []span) {
	for _, r := range contextRules() {
		for _, line := range linesWith(lower, r.keywords) {
			for _, match := range r.pattern().FindAllStringSubmatchIndex(text[line.start:line.end], -1) {
				if s := firstGroup(match, line.start); mayBeSecret(text, s) {
					spans = append(spans, s)
				}
			}
		}
	}
	return spans
}

// firstGroup is the first group that matched, or else the whole match.
func firstGroup(match []int, offset int) span {
	for i := 2; i < len(match); i += 2 {
		if match[i] < match[i+1] {
			return span{offset + match[i], offset + match[i+1]}
		}
	}
	return span{offset + match[0], offset + match[1]}
}

// mayBeSecret leaves out values that only point at a secret: variables, substitutions, paths and switches.
func mayBeSecret(text string, s span) bool {
	found := text[s.start:s.end]
	literal := s.start > 0 && text[s.start-1] == '\''
	switch {
	case !literal && isExpansion(found), strings.Trim(found, "*=") == "":
		return false
	case strings.HasPrefix(found, "./"), strings.HasPrefix(found, "../"), strings.HasPrefix(found, "~/"):
		return false
	case strings.HasPrefix(found, "/") && strings.Count(found, "/") > 1 && !isRandom(found):
		return false
	}
	return !slices.Contains([]string{"true", "false", "yes", "no", "none", "null", "nil", "required"}, strings.ToLower(found))
}

func isExpansion(text string) bool {
	name, ok := strings.CutPrefix(text, "$")
	return strings.HasPrefix(text, "`") || ok && (strings.HasPrefix(name, "(") || strings.HasPrefix(name, "{") ||
		strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") == "")
}
