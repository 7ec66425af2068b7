package shellflow

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"memoryguard/internal/text/plaintext"
)

// computed stands in a word's text for the output of a command.
const computed = "${}"

// word is an expanded shell word. What cannot be known stays in its text as ${NAME}.
type word struct {
	text string
	// from is what its unknown parts are made from.
	from Data
	// sink is the command of a >(…) substitution.
	sink []*syntax.Stmt
}

func (w word) data() Data {
	if w.text == "" || w.text == computed {
		return w.from
	}
	return join(w.from, Data{{Text, w.text}})
}

func (w word) with(text string) word { return word{text: text, from: w.from} }

func concat(separator string, words ...word) word {
	var whole word
	parts := make([]string, len(words))
	for i, w := range words {
		parts[i], whole.from = w.text, append(whole.from, w.from...)
		if w.sink != nil {
			whole.sink = w.sink
		}
	}
	whole.text, whole.from = strings.Join(parts, separator), join(whole.from)
	return whole
}

func (r *reader) words(list []*syntax.Word) (words []word) {
	for _, each := range list {
		w := r.word(each)
		// An unquoted variable may hold a command and its options.
		if _, bare := each.Parts[0].(*syntax.ParamExp); bare && len(each.Parts) == 1 {
			for field := range strings.FieldsSeq(w.text) {
				words = append(words, w.with(field))
			}
		} else {
			words = append(words, w)
		}
	}
	return words
}

func (r *reader) word(w *syntax.Word) word {
	if w == nil {
		return word{}
	}
	return r.parts(w.Parts, false)
}

func (r *reader) parts(parts []syntax.WordPart, quoted bool) word {
	var words []word
	for _, part := range parts {
		if r.work > maxWork {
			break
		}
		w := r.part(part, quoted)
		r.work += len(w.from) + len(w.text)/16
		words = append(words, w)
	}
	return concat("", words...)
}

func (r *reader) part(part syntax.WordPart, quoted bool) word {
	switch part := part.(type) {
	case *syntax.Lit:
		return word{text: unescape(part.Value, quoted)}
	case *syntax.SglQuoted:
		text, _ := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}})
		return word{text: text}
	case *syntax.DblQuoted:
		return r.parts(part.Parts, true)
	case *syntax.ParamExp:
		return r.parameter(part)
	case *syntax.ProcSubst:
		if part.Op == syntax.CmdOut {
			r.Dynamic = true
			return word{text: computed, sink: part.Stmts}
		}
	}
	r.Dynamic = true
	out := r.inside(part, nil)
	if len(out) == 1 && out[0].Kind == Text {
		return word{text: strings.TrimRight(out[0].Value, "\n")}
	}
	return word{text: computed, from: out}
}

func (r *reader) parameter(parameter *syntax.ParamExp) word {
	r.Dynamic = true
	if parameter.Param == nil || parameter.Length {
		return word{text: computed}
	}
	name := parameter.Param.Value
	value, known := r.variables[name]
	switch {
	case known:
	case name == "PWD":
		value = word{text: r.folder}
	default:
		value = word{text: "${" + name + "}", from: Data{{Variable, name}}}
	}
	if parameter.Exp != nil {
		other := r.word(parameter.Exp.Word)
		if parameter.Exp.Op == syntax.AlternateUnset || parameter.Exp.Op == syntax.AlternateUnsetOrNull {
			return other
		}
		if value.from = join(value.from, other.data()); !known && other.text != "" && parameter.Exp.Op <= syntax.AssignUnsetOrNull {
			// Whoever wrote the default chose it, and the variable may well be unset.
			value.text = other.text
		}
	}
	return value
}

func unescape(text string, quoted bool) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.ContainsRune("$`\"\\", rune(text[i+1]))) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// option is a flag with its value, or an operand, which has no flag.
type option struct {
	flag  string
	value word
}

func (o option) is(flags string) bool { return plaintext.Among(o.flag, flags) }

// options reads arguments as getopt does. valued lists the flags that take a value.
func options(args []word, valued string) (list []option) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		flag, attached := arg.text, ""
		switch {
		case len(flag) < 2 || flag[0] != '-':
			list = append(list, option{value: arg})
			continue
		case flag[1] == '-':
			flag, attached, _ = strings.Cut(flag, "=")
		case !plaintext.Among(flag, valued):
			for j := 1; j < len(arg.text); j++ {
				if flag = "-" + arg.text[j:j+1]; plaintext.Among(flag, valued) || j == len(arg.text)-1 {
					attached = arg.text[j+1:]
					break
				}
				list = append(list, option{flag: flag})
			}
		}
		value := arg.with(attached)
		if attached == "" && plaintext.Among(flag, valued) && i+1 < len(args) {
			i++
			value = args[i]
		}
		list = append(list, option{flag, value})
	}
	return list
}

func operands(list []option) (words []word) {
	for _, o := range list {
		if o.flag == "" {
			words = append(words, o.value)
		}
	}
	return words
}

func has(list []option, flags string) bool {
	return slices.ContainsFunc(list, func(o option) bool { return o.is(flags) })
}
