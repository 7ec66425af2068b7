package console

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// refill writes a page with a form as it was left: its texts, ticks and choices, and unfolded.
// Doing it here spares each template from knowing that its forms can come back.
func (d draft) refill(w io.Writer, page string) error {
	document, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return err
	}
	for form := range document.Descendants() {
		if !isElement(form, "form") || !d.sentBy(form) {
			continue
		}
		for control := range form.Descendants() {
			if name := attribute(control, "name"); name != "" {
				fill(control, d.Fields[name])
			}
		}
		for outer := range form.Ancestors() {
			if isElement(outer, "details") {
				setAttribute(outer, "open", "", true)
			}
		}
	}
	return html.Render(w, document)
}

// sentBy reports whether a form, or one of its buttons, goes where the draft went.
func (d draft) sentBy(form *html.Node) bool {
	goes := func(element *html.Node, name string) bool {
		target, err := url.Parse(attribute(element, name))
		return err == nil && target.Path == d.Action
	}
	for button := range form.Descendants() {
		if goes(button, "formaction") {
			return true
		}
	}
	return goes(form, "action")
}

func fill(control *html.Node, values []string) {
	switch kind := attribute(control, "type"); {
	case kind == "checkbox" || kind == "radio":
		setAttribute(control, "checked", "", slices.Contains(values, attribute(control, "value")))
	case len(values) != 1 || kind == "hidden" || kind == "password" || kind == "file":
	case isElement(control, "input"):
		setAttribute(control, "value", values[0], true)
	case isElement(control, "textarea"):
		if control.FirstChild != nil {
			control.RemoveChild(control.FirstChild)
		}
		control.AppendChild(&html.Node{Type: html.TextNode, Data: values[0]})
	case isElement(control, "select"):
		for option := range control.Descendants() {
			if isElement(option, "option") {
				setAttribute(option, "selected", "", valueOf(option) == values[0])
			}
		}
	}
}

func valueOf(option *html.Node) string {
	valued := slices.ContainsFunc(option.Attr, func(a html.Attribute) bool { return a.Key == "value" })
	if !valued && option.FirstChild != nil {
		return option.FirstChild.Data
	}
	return attribute(option, "value")
}

func isElement(node *html.Node, element string) bool {
	return node.Type == html.ElementNode && node.Data == element
}

func attribute(node *html.Node, name string) string {
	for _, given := range node.Attr {
		if given.Key == name {
			return given.Val
		}
	}
	return ""
}

func setAttribute(node *html.Node, name, value string, present bool) {
	node.Attr = slices.DeleteFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name })
	if present {
		node.Attr = append(node.Attr, html.Attribute{Key: name, Val: value})
	}
}
