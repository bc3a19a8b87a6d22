package report

import (
	"bytes"
	"embed"
	"html/template"
)

//go:embed page.html page.css page.js
var pageFiles embed.FS

// page is the HTML, with the figures of files inside it.
func page(doc Document, files map[string][]byte) ([]byte, error) {
	style, _ := pageFiles.ReadFile("page.css")
	script, _ := pageFiles.ReadFile("page.js")
	layout, err := template.New("page.html").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		"grid":   gridOf,
		"listed": func(mistakes []Mistake) []listedMistake { return mapped(mistakes, listed) },
		"svg": func(figure Figure) template.HTML {
			_, element, _ := bytes.Cut(files[figure.file(".svg")], []byte("<svg")) // without the XML declaration
			return template.HTML("<svg" + string(element))                         // its text is already escaped
		},
	}).ParseFS(pageFiles, "page.html")
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	err = layout.Execute(&content, doc)
	return content.Bytes(), err
}

// A listedMistake is a mistake as page.js takes it.
type listedMistake struct {
	Run       string           `json:"run"`
	ID        string           `json:"id"`
	Text      string           `json:"text"`
	Gold      listedExpression `json:"gold"`
	Predicted listedExpression `json:"predicted"`
	Kind      string           `json:"kind,omitempty"`
	Failure   string           `json:"failure,omitempty"`
}

type listedExpression struct {
	Prefix []string `json:"prefix"`
	Infix  string   `json:"infix"`
	Answer string   `json:"answer"`
}

func listed(m Mistake) listedMistake {
	expression := func(e Expression) listedExpression {
		return listedExpression{mapped(e.Prefix, Plain), Plain(e.Infix), digits(e.Answer)}
	}
	return listedMistake{
		Plain(m.Run), Plain(m.ID), Plain(m.Text), expression(m.Gold), expression(m.Predicted), Plain(m.Kind), Plain(m.Failure),
	}
}
