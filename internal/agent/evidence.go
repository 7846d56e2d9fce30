package agent

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// unsupported lists the figures and the file names in a conclusion that the evidence does not hold. A figure may be
// rounded.
func unsupported(conclusion, evidence string) (claims []string) {
	conclusion = regexp.MustCompile(`(?m)^\s*\d+[.)]\s`).ReplaceAllString(conclusion, "")
	fileName := regexp.MustCompile(`[\w./-]*\w\w\.[a-z]\w{0,4}\b`)
	for _, name := range fileName.FindAllString(conclusion, -1) {
		if !strings.Contains(evidence, path.Base(name)) {
			claims = append(claims, name)
		}
	}
	grouped := regexp.MustCompile(`\d{1,3}(,\d{3})+(\.\d+)?|\d+(\.\d+)?`)
	var known []float64
	// A comma in a result may also stand between two figures.
	for _, figure := range append(grouped.FindAllString(evidence, -1), regexp.MustCompile(`\d+`).FindAllString(evidence, -1)...) {
		known = append(known, valueOf(figure))
	}
	for _, figure := range grouped.FindAllString(fileName.ReplaceAllString(conclusion, ""), -1) {
		_, decimals, _ := strings.Cut(figure, ".")
		if !slices.ContainsFunc(known, func(value float64) bool { return math.Abs(value-valueOf(figure)) <= 0.5001*math.Pow10(-len(decimals)) }) {
			claims = append(claims, figure)
		}
	}
	return distinct(claims)
}

func valueOf(figure string) float64 {
	value, _ := strconv.ParseFloat(strings.ReplaceAll(figure, ",", ""), 64)
	return value
}

// evidence is all that the model has been told.
func (a *Agent) evidence(talk *conversation) string {
	told := append([]string{talk.opening.Messages[1].Content}, a.report.Files...)
	for _, step := range a.report.Steps {
		told = append(told, regexp.MustCompile(`(?m)^Cell In.*`).ReplaceAllString(step.Result, ""))
	}
	return strings.Join(told, "\n")
}

// doubt says why a conclusion that came after these steps looks like a guess, if it does.
func (a *Agent) doubt(conclusion string, talk *conversation, steps []Step) string {
	if !slices.ContainsFunc(steps, func(step Step) bool { return step.Result != "" || step.made }) {
		return "No result shows that. Use a tool that prints it, or give the answer again if it needs none."
	} else if claims := unsupported(conclusion, a.evidence(talk)); len(claims) > 0 {
		return "No result shows " + firstOf(claims, maxSampled) + ". Use a tool that prints the true answer."
	}
	return ""
}
