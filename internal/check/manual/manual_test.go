package manual

import "testing"

var pages = map[string]Page{
	"man": FromRoff(".SH NAME\nzorp \\- mend things\n.SH OPTIONS\n.TP\n\\fB\\-q\\fR, \\fB\\-\\-quick\\fR=\\fI\\,N\\/\\fR\nGo fast,\nvery fast. Really.\n" +
		".TP\n.BR \\-\\-[no\\-]sync\nWait.\n"),
	"mdoc": FromRoff(".Sh NAME\n.Nm zorp\n.Nd mend things\n.Sh SYNOPSIS\n.Op Fl abq\n.It Fl q , Fl -quick Ar n\nGo fast, very fast.\n.It Fl -sync\nWait.\n"),
	"help": FromHelp("Usage: zorp\n  -q, --quick=N   Go fast,\n                  very fast\n      --sync\n          Wait\n"),
}

func TestEachFormatGivesTheSameFacts(t *testing.T) {
	for format, page := range pages {
		if option, _ := Describe(page.Options(), "--quick"); option.Sentence() != "Go fast, very fast" || len(option.Flags) != 2 {
			t.Errorf("%s: %+v", format, option)
		}
		for flag, want := range map[string]bool{"-q": true, "--qui": true, "--no-sync": true, "--slow": false, "-z": false, "-b": format == "mdoc"} {
			if page.Mentions(flag) != want {
				t.Errorf("%s: Mentions(%s) is %v in %q", format, flag, !want, page.Text)
			}
		}
		if format != "help" && page.Summary() != "mend things" {
			t.Errorf("%s: the summary is %q", format, page.Summary())
		}
	}
}

func FuzzPage(f *testing.F) {
	f.Add(".TP\n\\fB\\-q\\*(Aq \\[em\n.It Fl\n.Nm\n[-")
	f.Fuzz(func(t *testing.T, source string) {
		for _, page := range []Page{FromRoff(source), FromHelp(source)} {
			for _, option := range page.Options() {
				if len(option.Sentence()) > len(page.Text) {
					t.Errorf("%+v is longer than its page", option)
				}
			}
			page.Mentions("-q")
		}
	})
}
