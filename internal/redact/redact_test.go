package redact

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// madeUp is random text, so that no real secret and nothing like one stands in the source.
func madeUp(length int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random, text := rand.New(rand.NewPCG(uint64(length), 1)), make([]byte, length)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func TestMasks(t *testing.T) {
	// The secret stands between « and ».
	for _, marked := range []string{
		"export DB_PASSWORD=«hunter2»", "PGPASSWORD='«two words»' psql", `api_key: "«abc»"`, `{"client_secret": "«s3c»", "id": 4}`,
		"password = «letmein»", "  token: «abcdef»", "STRIPE_KEY=«xyz» run", "set -gx GH_TOKEN «abc»", "tool --password «pw» --verbose", "tool --api-key=«k1»",
		"mysql -u root -p«pw» db", "sshpass -p «pw» ssh -p 22 host", "docker login -u me -p «pw» registry", "redis-cli -a «pw» ping",
		"curl -u me:«pw» http://x", `curl --user "me:«p w»" x`, "git clone https://me:«p@ss»@host/repo", "redis://:«pw»@host:6379",
		"curl -H 'Authorization: Bearer «abc.def»' x", "> authorization: Basic «dXNlcjpwdw==»", `curl -H "X-Api-Key: «k»" x`, "Cookie: «sid=1; a=b»",
		"https://host/x?access_token=«abc»&page=2", "https://host/x?sig=«abcdefgh12»", "unzip -P «pw» a.zip", "echo «pw» | sudo -S ls",
		"CREATE USER a IDENTIFIED BY '«pw»'", "openssl enc -k «pw» -in a", "the password is «Tr0ub4dor»", "aws configure set aws_secret_access_key «abc»",
		"got «ghp_" + madeUp(36) + "» back", "«AKIA" + "QZ7M3KD5RW2XHN6B»", "key «sk-proj-" + madeUp(40) + "»", "«xoxb-1234567890-1234567890123-" + madeUp(24) + "»",
		"«glpat-" + madeUp(20) + "»", "AWS_SECRET_ACCESS_KEY=«/" + madeUp(19) + "/" + madeUp(18) + "»", "PASSWORD=\"«cut_sho»",
		"«eyJ" + madeUp(20) + ".eyJ" + madeUp(30) + "." + madeUp(43) + "»",
	} {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		if got, want := New(3).Mask(before+secret+after), before+"__SECRET_301__"+after; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestLeavesAlone(t *testing.T) {
	for _, text := range []string{
		"git show 3f786850e387550fdab836ed7e6dc881de23001b", "sourcegraph at 3f786850e387550fdab836ed7e6dc881de23001b",
		"/Users/me/Library/Developer/Xcode/DerivedData/MyApplicationName/Build/Products/Debug", "sha256:" + strings.Repeat("9f86d081", 8), strings.Repeat("9f86d081", 8),
		"mkdir -p a/b", "ssh -p 2222 host", "mysql -p db", "docker run -p 80:80 -u 1000:1000 img", "PWD=/home/me", "OLDPWD=/tmp", "TOKEN=$GITHUB_TOKEN make",
		"TOKEN_FILE=/run/token", "--password-file ./pw", "max_tokens=100", "bash: syntax error near unexpected token `fi'", "Unexpected token: else in line 4",
		"Permission denied (publickey,password).", "passwd: Authentication token manipulation error", "sort --key=2 f", "git log --author=me",
		"http://localhost:8080/a@b", "git@host:me/repo.git", "--- PASS: TestSomething (0.00s)", "GOOGLE_APPLICATION_CREDENTIALS=/etc/app/creds.json",
		"docker login --password-stdin", "id 123e4567-e89b-12d3-a456-426614174000", "task-runner-with-a-very-long-name-indeed", "Enter password: ",
	} {
		if got := String(text); got != text {
			t.Errorf("%s\nbecame %s", text, got)
		}
	}
}

func TestPrivateKeysWholeOrCut(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(madeUp(200)))
	lines := []string{"-----BEGIN RSA PRIVATE KEY-----", encoded[:64], encoded[64:128], encoded[128:192], encoded[192:220], "-----END RSA PRIVATE KEY-----"}
	for _, text := range []string{
		strings.Join(lines, "\n"), strings.Join(lines[:3], "\n"), strings.Join(lines[2:], "\r\n"), strings.Join(lines[2:4], "\n"),
		`{"k": "` + strings.Join(lines, `\n`) + `"}`, "log: " + strings.Join(lines, "\nlog: "),
	} {
		got := String("before\n" + text + "\nafter it")
		for _, body := range lines[1:5] {
			if strings.Contains(got, body) || !strings.HasPrefix(got, "before\n") || !strings.HasSuffix(got, "\nafter it") {
				t.Errorf("got %s", got)
			}
		}
	}
}

func TestAnEchoedSecretIsMaskedToo(t *testing.T) {
	masker := New(1)
	masker.Mask("login --password s3cr3t-x; PGPASSWORD=postgres psql")
	if got := masker.Mask("bad login s3cr3t-x for postgres"); got != "bad login __SECRET_101__ for postgres" {
		t.Error(got)
	}
}

func TestEveryTokenFormatLoads(t *testing.T) {
	if len(tokenRules()) < 200 {
		t.Fatalf("only %d rules", len(tokenRules()))
	}
	for _, r := range tokenRules() {
		if r.load().pattern.MatchString("") {
			t.Errorf("%v matches nothing at all", r.keywords)
		}
	}
}

func roundTrips(text string) bool {
	masker := New(7)
	masked := masker.Mask(text)
	return HasMask(text) || strings.Contains(masked, anonymous) || masker.Restore(masked) == text
}

func TestRestoreUndoesMask(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"TOKEN=", "--password ", "'", `"`, " ", "\n", "://", ":", "@", "abc123xyz", "é", "mysql -p", madeUp(64), "-----BEGIN PRIVATE KEY-----"})
	rapid.Check(t, func(t *rapid.T) {
		if text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""); !roundTrips(text) {
			t.Fatalf("%q", text)
		}
	})
}

func FuzzMask(f *testing.F) {
	f.Add("curl -u a:b https://c:d@e TOKEN='x'\n-----BEGIN PRIVATE KEY-----\nabc")
	f.Fuzz(func(t *testing.T, text string) {
		if !roundTrips(text) {
			t.Fatalf("%q", text)
		}
	})
}
