package xmltree

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func outline(e *Element) string {
	text := "<" + e.Name
	for _, a := range e.Attributes {
		text += fmt.Sprintf(" %s=%q", a.Name, a.Value())
	}
	for child := range e.Children() {
		text += outline(child)
	}
	return text + fmt.Sprintf("%q>", e.Text())
}

func standardOutline(document string) (text string, err error) {
	d := xml.NewDecoder(strings.NewReader(strings.TrimPrefix(document, "\uFEFF")))
	data, isLeaf := "", false
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return text, nil
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			text, data, isLeaf = text+"<"+token.Name.Local, "", true
			for _, a := range token.Attr {
				text += fmt.Sprintf(" %s=%q", a.Name.Local, a.Value)
			}
		case xml.CharData:
			if isLeaf {
				data += string(token)
			}
		case xml.EndElement:
			text, data, isLeaf = text+fmt.Sprintf("%q>", data), "", false
		}
	}
}

// tolerated lists what encoding/xml refuses and cannot change a value here: the characters of names,
// control characters, and what declarations and comments hold.
var tolerated = []string{"invalid XML name", "expected element name", "expected attribute name", "illegal character code", "xml: ", "target name", `"--"`, "]]>"}

func FuzzAgainstEncodingXML(f *testing.F) {
	f.Add("\uFEFF<?xml version='1.0'?><!-- c --><p:a xmlns:p='u' p:b=\"&lt;&#65;&#x42;\r\n'\"><c/> <d e = '>'>x\r\n<![CDATA[<&\r]]><!-- c -->&amp;</d\n></p:a> ")
	f.Fuzz(func(t *testing.T, document string) {
		root, fault := Parse(document)
		if fault != nil {
			if fault.Line < 1 || fault.Line > 1+strings.Count(document, "\n") {
				t.Errorf("the error is on line %d", fault.Line)
			}
			return
		}
		want, err := standardOutline(document)
		for _, message := range tolerated {
			if err != nil && strings.Contains(err.Error(), message) {
				return
			}
		}
		if got := outline(root); got != want {
			t.Errorf("got %s, and encoding/xml %s (%v)", got, want, err)
		}
	})
}

func TestMalformedDocumentsAreRefused(t *testing.T) {
	attributes := ""
	for i := range MaxAttributes + 1 {
		attributes += fmt.Sprintf(" a%d=''", i)
	}
	for document, want := range map[string]string{
		"<a>\n<b>\n</a>":         "3: the XML is malformed: this end tag does not match the element that starts on line 2",
		"<a></ab>":               "does not match",
		"<a b='1' b='2'/>":       "given twice",
		"<a b=1/>":               `name="value"`,
		"<a b='1'c='2'/>":        "not closed",
		"<a b='<'/>":             "holds a <",
		"<a>\n&nbsp;</a>":        "2: the XML is malformed: an & starts no entity",
		"<a>&#xD800;</a>":        "no entity",
		"<a/><b/>":               "follows the end",
		"<!DOCTYPE a []><a/>":    "DOCTYPE",
		"<a><![CDATA[</a>":       "CDATA",
		"<a" + attributes + "/>": "more than 256 attributes",
	} {
		if _, err := Parse(document); err == nil || !strings.Contains(fmt.Sprintf("%d: %v", err.Line, err), want) {
			t.Errorf("%.30q gives %+v, want %s", document, err, want)
		}
	}
}

func TestNoPrefixOfADocumentIsOne(t *testing.T) {
	const document = `<?x?><a b="&amp;"><!-- c --><d/><![CDATA[e]]></a>`
	for length := range len(document) {
		if _, err := Parse(document[:length]); err == nil {
			t.Errorf("%s was read", document[:length])
		}
	}
}
