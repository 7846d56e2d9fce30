package suggest

import (
	"cmp"
	"context"
	"strings"

	"ahem/internal/model"
	"ahem/internal/suggest/prompt"
	"ahem/internal/suggest/rules"
)

// fromModel asks once, and once more if the checker has a complaint that the rules cannot mend.
func (f *fixing) fromModel(ctx context.Context, e *Engine, diagnosis rules.Diagnosis) error {
	request := prompt.Fix(f.promptInput(ctx, e, diagnosis))
	known := f.answer.Conclusion
	onText := f.stream(known)
	for attempt := 0; ; attempt++ {
		reply, err := e.Model.Chat(ctx, request, onText)
		if err != nil {
			return err
		}
		parsed := parseReply(reply)
		parsed.Conclusion = wholeSentences(parsed.Conclusion, reply)
		if len(f.answer.Candidates) == 0 && parsed.Conclusion != "" && attempt == 0 {
			f.conclude(after(known, parsed.Conclusion), max(f.answer.Confidence, proseConfidence))
		}
		if parsed.Command == "" || diagnosis.InSource && len(f.Rejected) == 0 {
			return nil
		}
		problems := f.offerGuess(ctx, parsed)
		if len(problems) == 0 || attempt > 0 {
			return nil
		}
		request, onText = prompt.Retry(request, reply.Text, problems), nil
	}
}

func (f *fixing) promptInput(ctx context.Context, e *Engine, diagnosis rules.Diagnosis) prompt.Failure {
	input := prompt.Failure{
		Machine: f.Machine, Command: *f.Failure, Recent: f.Recent, Rejected: f.Rejected, Budget: e.Model.Budget(),
		Source: prompt.Source{File: diagnosis.File, Line: diagnosis.Line, Lines: diagnosis.Lines},
	}
	for _, candidate := range f.answer.Candidates {
		input.Rejected = append(input.Rejected, candidate.Command)
	}
	if e.Memory != nil {
		for _, lesson := range e.Memory.Similar(ctx, *f.Failure) {
			input.Lessons = append(input.Lessons, prompt.Lesson(lesson))
		}
	}
	return input
}

// stream shows the model's words after what is already known, unless an earlier stage has the first command.
func (f *fixing) stream(known string) func(string) {
	if f.OnText == nil || len(f.answer.Candidates) > 0 {
		return nil
	}
	return streamConclusion("", func(conclusion string) { f.OnText(after(known, conclusion)) })
}

func after(known, conclusion string) string { return strings.TrimSpace(known + "\n\n" + conclusion) }

// wholeSentences drops an end that was cut off, or that only leads in to a command.
func wholeSentences(conclusion string, reply model.Reply) string {
	end := max(strings.LastIndex(conclusion+" ", ". "), strings.LastIndex(conclusion, ".\n"))
	if end > 0 && (reply.CutOff || strings.HasSuffix(conclusion, ":")) {
		return conclusion[:end+1]
	}
	return conclusion
}

// offerGuess offers the model's command if it passes the checker, perhaps mended, and is borne out by the failure.
// It returns the complaints that are worth a second try.
func (f *fixing) offerGuess(ctx context.Context, parsed parsedReply) []string {
	candidate, problems := checked(ctx, f.Machine, parsed.Command, "", FromModel)
	if len(problems) > 0 {
		fix, mended := rules.Repair(ctx, f.Machine, parsed.Command)
		if !mended {
			return problems
		}
		candidate = candidateOf(fix.Command, "", FromModel, fix.Report)
	}
	if f.isNew(candidate.Command) && isSupported(ctx, f.Machine, *f.Failure, candidate) {
		f.offer(candidate, cmp.Or(parsed.Conclusion, f.answer.Conclusion), modelConfidence)
	}
	return nil
}
