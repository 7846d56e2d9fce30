package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"ahem/internal/model"
)

func withTools() *Agent {
	return &Agent{Tools: []Tool{
		Simple("shell", "command", "", nil), Simple("python", "code", "", nil),
		{Tool: model.Tool{Name: "tmux_run", Parameters: []string{"name", "command"}}},
	}}
}

func TestCallsInAReply(t *testing.T) {
	for text, want := range map[string]string{
		"The answer is 3.":                                                              "[]",
		"```python\nx = 1\n":                                                            "[]",
		"```text\nls\n```\n```Bash\r\nls -l\r\n```":                                     "[{ shell map[command:ls -l]}]",
		"1. Run:\n   ```py\n   if x:\n       y\n   ```":                                 "[{ python map[code:if x:\n    y]}]",
		"````python\ns = '''\n```\n'''\n````":                                           "[{ python map[code:s = '''\n```\n''']}]",
		"```tmux_run web\nmake\n```\n```sh\nrm x\n```":                                  "[{ tmux_run map[command:make name:web]}]",
		`{"name": "shell", "parameters": {"command": "ls"}}`:                            "[{ shell map[command:ls]}]",
		"I will look.\n{\"name\": \"shell\", \"arguments\": {\"command\": \"ls\"}}\n{}": "[{ shell map[command:ls]}]",
		"```json\n{\"name\": \"Ada\", \"arguments\": {}}\n```\n":                        "[]",
	} {
		if _, calls := withTools().callsIn(&model.Reply{Text: text}); fmt.Sprint(calls) != want {
			t.Errorf("%q gives %v, want %s", text, calls, want)
		}
	}
}

// A reply is cut off as soon as it holds a block, which must be the one that the whole reply would have given.
func noCallComesEarly(t interface{ Fatalf(string, ...any) }, text string, cut uint) {
	early, found := withTools().firstBlock(text[:cut%uint(len(text)+1)], false)
	if whole, _ := withTools().firstBlock(text, true); found && fmt.Sprint(early) != fmt.Sprint(whole) {
		t.Fatalf("%v came early, and %v in the end", early, whole)
	}
}

func TestNoCallComesEarly(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"```", "```sh\n", "\n```\n", "`", "python", " ", "\n", "\r\n", "ls"})
	rapid.Check(t, func(t *rapid.T) {
		noCallComesEarly(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), rapid.Uint().Draw(t, "cut"))
	})
}

func FuzzBlocks(f *testing.F) {
	f.Add("a\n```sh\nls\n```\nb", uint(15))
	f.Fuzz(func(t *testing.T, text string, cut uint) { noCallComesEarly(t, text, cut) })
}

func TestTablesAreDescribedAsTheyWereSaved(t *testing.T) {
	for _, c := range []struct {
		encoding   encoding.Encoding
		text, want string
	}{
		{unicode.UTF8BOM, "a,b\r\n1,x\r\n", "(\"t.CSV\") gives these columns:\n- \"a\": numbers\n- \"b\": text such as \"x\""},
		{simplifiedchinese.GBK, "城市,数\n北京,1\n", `encoding="gb18030") gives these columns:` + "\n- \"城市\""},
		{charmap.Windows1252, "Größe;Café\n1;Müller\n", `encoding="cp1252", sep=";"`},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "a\tb\n1\t2\n", `encoding="utf-16", sep="\t"`},
		{unicode.UTF8, "a\n1\n2\n?\n", `na_values={"a": ["?"]})`},
		{unicode.UTF8, "a\n1\n2\n$5\n", `("t.CSV") gives these columns:` + "\n" + `- "a": text: numbers mixed with values such as "$5"`},
		{unicode.UTF8, "a,b\n\"1,200.5\",3 April 2025\n7,2025-03-02\n", `thousands=",", parse_dates=["b"], date_format="mixed")`},
		{unicode.UTF8, "a;b\n1,200;03/04/2025\n", `sep=";", decimal=",")`},
		{unicode.UTF8, "a;b\n1,5;1.5\n", `sep=";") gives these columns:` + "\n" + `- "a": text`},
		{unicode.UTF8, ",a\n2025-03-02,1\n", `("t.CSV") gives`},
		{unicode.UTF8, "a\nghp_" + strings.Repeat("aB3dE6gH9", 4) + "\n", `text such as "__SECRET_0__"`},
		{unicode.UTF8, "Report, 2025\r\ra;b;c\r1;13.4.2025;x\r2;1.5.2025;y\rTotal;;3\r", `sep=";", skiprows=2, nrows=2, parse_dates=["b"], date_format="%d.%m.%Y")`},
		{unicode.UTF8, "a,b\n4/13/2025,2025-04-13\n", `date_format={"a": "%m/%d/%Y", "b": "mixed"})`},
		{unicode.UTF8, "a\n1\n2\n３\n", `("t.CSV") gives`},
		{unicode.UTF8, "", "no rows"},
	} {
		dir := t.TempDir()
		data, _ := c.encoding.NewEncoder().Bytes([]byte(c.text))
		for _, name := range []string{"t.CSV", "passwords.csv"} {
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if got := DescribeFiles(dir, ""); !strings.Contains(got, c.want) || strings.Count(got, "passwords.csv") != 1 {
			t.Errorf("want %s, and passwords.csv only named, in:\n%s", c.want, got)
		}
	}
}

func TestPartsOfATask(t *testing.T) {
	for task, want := range map[string]string{
		"How big is a.log? Also list its errors, and tell me the last.": "How big is a.log?|list its errors|tell me the last.",
		"Find and count the links. Skip broken ones.":                   "Find and count the links. Skip broken ones.",
		"The dates are all text. Plot them by week":                     "The dates are all text. Plot them by week",
		`Find the words "stop and show it" here`:                        `Find the words "stop and show it" here`,
	} {
		if got := strings.Join(partsOf(task), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestANameIsMentionedWhole(t *testing.T) {
	for task, want := range map[string]bool{"list Data.": true, "看看data里": true, "update data": true, "update": false, "data_2 metadata": false} {
		if mentions(task, "data") != want {
			t.Errorf("%q: want %v", task, want)
		}
	}
}

func TestClaimsThatNoResultShows(t *testing.T) {
	for conclusion, want := range map[string]string{
		"1. It is data/m.bin, e.g. with 1,234.57 bytes.\n2. About 1235, on the 7th.": "[]",
		"It is data/old.bin, with 1234.6 or 1234.5 or 8.":                            "[1234.5 8 data/old.bin]",
	} {
		if got := missingFrom("./m.bin 1234.567 2025-03-07", conclusion); fmt.Sprint(got) != want {
			t.Errorf("%q gives %v, want %s", conclusion, got, want)
		}
	}
}

func anyTableIsDescribed(t interface{ Fatalf(string, ...any) }, dir, text string) {
	path := filepath.Join(dir, "t.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatalf("%v", err)
	}
	if got := readTable(path).describe(); got != "t.csv has no rows." && !strings.HasPrefix(got, `pd.read_csv("t.csv"`) {
		t.Fatalf("got %s", got)
	}
}

func TestAnyTableIsDescribed(t *testing.T) {
	dir, pieces := t.TempDir(), rapid.SampledFrom([]string{"a", "1", "1,5", ",", ";", "\"", "\n", "\r", " ", "Total", "13/1/2025", "\xff"})
	rapid.Check(t, func(t *rapid.T) { anyTableIsDescribed(t, dir, strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")) })
}

func FuzzTables(f *testing.F) {
	f.Add("title\na;b\n1,5;x\nTotal;2\n")
	f.Fuzz(func(t *testing.T, text string) { anyTableIsDescribed(t, t.TempDir(), text) })
}
