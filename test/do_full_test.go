//go:build full

package test

import (
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// realTask is done if the conclusion matches, and its check, if it has one, passes.
type realTask struct {
	name, text, conclusion string
	files                  map[string]string
	allowWrite             bool
	check                  func(*home, report) bool
}

// messySales has Toys on top. Books has the most rows, and Garden the largest single sale.
func messySales() string {
	text := "date,category,amount\n"
	for month, name := range strings.Fields("Jan Feb Mar Apr May Jun") {
		text += fmt.Sprintf("%[1]s 3 2025,Books,20\n%[1]s 9 2025,Books,15.5\n%[1]s 12 2025,Toys,%d\n%[1]s 20 2025,Books,9\n", name, 110+month*10)
	}
	return text + "Mar 22 2025,Garden,600\nApr 2 2025,Books,unknown\n"
}

func drewChart(_ *home, r report) bool {
	return slices.ContainsFunc(r.Steps, func(s step) bool { return s.Status == "ok" && len(s.Pictures) > 0 })
}

// drewMonths looks for the grouping in the code, since no test can read the chart.
func drewMonths(h *home, r report) bool {
	return drewChart(h, r) && slices.ContainsFunc(r.Steps, func(s step) bool {
		return s.Status == "ok" && regexp.MustCompile(`dt\.month|to_period|resample|Grouper|strftime`).MatchString(s.Arguments["code"])
	})
}

func realTasks() []realTask {
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("城市,销售额\n北京,120\n上海,90\n广州,300\n北京,80\n上海,60\n")
	var picture strings.Builder
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 30)))
	access := strings.Repeat("10.0.0.1 GET /home 200\n10.0.0.7 GET /cart 500\n10.0.0.7 GET /home 200\n", 17) + "10.0.0.3 GET /pay 404\n"
	return []realTask{
		{name: "tables/sales", text: "Which category has the highest total in sales.csv? Also draw a chart of the monthly totals.",
			files: map[string]string{"sales.csv": messySales()}, conclusion: "Toys", check: drewMonths},
		{name: "tables/gbk", text: "Draw a bar chart of the total sales per city in cities.csv, and tell me the top city.",
			files: map[string]string{"cities.csv": gbk}, conclusion: "广州|Guangzhou", check: func(h *home, r report) bool {
				return drewChart(h, r) && !strings.Contains(fmt.Sprint(r.Steps), "missing from")
			}},
		{name: "logs/count", text: "How many requests in access.log had status 500?", files: map[string]string{"access.log": access}, conclusion: `\b17\b`},
		{name: "logs/top", text: "Which IP address made the most requests in access.log?", files: map[string]string{"access.log": access}, conclusion: `10\.0\.0\.7`},
		{name: "folders/largest", text: "Which is the largest file under data?", conclusion: `m\.bin`,
			files: map[string]string{"data/a.bin": strings.Repeat("x", 900), "data/old/m.bin": strings.Repeat("x", 70000), "data/z.bin": strings.Repeat("x", 8000)}},
		{name: "folders/find", text: "Which file under src defines parse_header?", conclusion: `wire\.py`,
			files: map[string]string{"src/header.py": "LIMIT = 3\n", "src/net/wire.py": "def parse_header(data):\n    pass\n"}},
		{name: "convert/json", text: "Convert people.json to people.csv.", allowWrite: true,
			files: map[string]string{"people.json": `[{"name": "a", "age": 31}, {"name": "b", "age": 45}]`},
			check: func(h *home, _ report) bool {
				return slices.Equal(strings.Fields(h.read("work/people.csv")), []string{"name,age", "a,31", "b,45"})
			}},
		{name: "convert/pictures", text: "Make a JPEG copy of each PNG picture in this folder.", allowWrite: true,
			files: map[string]string{"a.png": picture.String(), "b.png": picture.String()}, check: func(h *home, r report) bool {
				return len(r.Files) == 2 && !slices.ContainsFunc(r.Files, func(file string) bool {
					return !strings.HasPrefix(h.read(file), "\xff\xd8") || strings.HasSuffix(file, ".png")
				})
			}},
		{name: "diagnose/json", text: "On which line is the syntax error in config.json?", conclusion: `(?i)line [34]\b`,
			files: map[string]string{"config.json": "{\n\"host\": \"a\",\n\"port\": 80\n\"debug\": true\n}\n"}},
		{name: "diagnose/setting", text: "Which setting differs between old.ini and new.ini?", conclusion: "retries",
			files: map[string]string{"old.ini": "[app]\nport=80\nretries=3\nname=x\n", "new.ini": "[app]\nport=80\nretries=9\nname=x\n"}},
	}
}

// TestRealModelDoesTasks measures a success rate, which docs/do.md gives. It fails only if no task is done.
func TestRealModelDoesTasks(t *testing.T) {
	tried, done := 0, 0
	for _, task := range realTasks() {
		t.Run(task.name, func(t *testing.T) {
			h := pythonHome(t)
			h.realModel()
			for name, text := range task.files {
				h.write("work/"+name, text)
			}
			var r report
			got := h.ahem("do", "--json", "--max-steps", "6", fmt.Sprint("--allow-write=", task.allowWrite), task.text)
			must(t, json.Unmarshal([]byte(got.stdout), &r))
			ok := got.status == 0 && len(r.Steps) > 0 && regexp.MustCompile(task.conclusion).MatchString(r.Conclusion) && (task.check == nil || task.check(h, r))
			if tried++; ok {
				done++
			}
			t.Logf("done: %v\n%s%s", ok, got.stderr, r.Conclusion)
		})
	}
	fmt.Fprintf(os.Stderr, "%d of %d tasks done\n", done, tried)
	if tried == len(realTasks()) && done == 0 {
		t.Fail()
	}
}
