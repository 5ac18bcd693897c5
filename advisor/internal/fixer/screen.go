package fixer

import (
	"regexp"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// A password can be anywhere in a package, under any name, so a diff shows only what is listed here.
var (
	plainAttribute = regexp.MustCompile(`(?i)^(?:\w+:)?(?:(?:ref|lineage|externalMetadataColumn|synchronousInput|componentClass|connectionManager(?:Ref)?|locale|DTS)?Id|` +
		`(?:object|creation|cached)?Name|(?:cached)?(?:DataType|Length|Precision|Scale|CodePage)|(?:executable|expression|usage)Type|` +
		`typeConverter|UITypeEditor|state|version\w*GUID|version(?:Build)?|containsID|is(?:Sorted|ErrorOut|Array)|sortKeyPosition|exclusionGroup|` +
		`\w+RowDisposition|errorOrTruncationOperation|defaultBuffer\w+|autoAdjustBufferSize|engineThreads|runInOptimizedMode|` +
		`maxConcurrentExecutables|lastModifiedProductVersion|packageType|protectionLevel|delayValidation|retain|connectRetry\w+|` +
		`validateExternalMetadata|usesDispositions|DTS|xml:space)$`)
	plainProperty = regexp.MustCompile(`(?i)^(?:AccessMode|FastLoad\w+|FastParse|UseBinaryFormat|OpenRowset|CacheType|` +
		`BatchSize|UseBulkInsertWhenPossible|CommandTimeout|DefaultCodePage|AlwaysUseDefaultCodePage|MaxMemoryUsage\w*|NoMatch\w+|` +
		`ConnectionType|SourceInputColumnLineageID|MaxConcurrentExecutables|DelayValidation|Retain|PackageFormatVersion)$`)
	plainConnection = regexp.MustCompile(`(?i)^(?:\s*(?:Data Source|Server|Initial Catalog|Database|Provider|User ID|Integrated Security|` +
		`Persist Security Info|Auto Translate|Application Name|Packet Size|Encrypt|Trust ?Server ?Certificate)\s*=[^;=&"'@]*(?:;|$))*$`)

	packetSize = regexp.MustCompile(`(?i)(?:^|;)\s*(Packet Size\s*=\s*\d+)\s*(?:;|$)`)
	markup     = regexp.MustCompile(`(?s)<!\[CDATA\[.*?]]>|<!--.*?-->|<\?.*?\?>|<(?:[^>"']+|"[^"]*"|'[^']*')*>|[^<]+|<`)
	attribute  = regexp.MustCompile(`([^\s=]+)(\s*=\s*)("[^"]*"|'[^']*')`)
	// A diff goes to a terminal.
	controlCode = regexp.MustCompile(`[^\PC\t\r\n\x{FEFF}]`)
	lineOfText  = regexp.MustCompile(`\S[^\r\n]*`)
)

// screen withholds from the text of a package all values but those that cannot be secret. Every line stays in its place.
func screen(text string) string {
	property := ""
	return markup.ReplaceAllStringFunc(controlCode.ReplaceAllLiteralString(text, "?"), func(piece string) string {
		opened := property
		property = ""
		switch {
		case strings.HasPrefix(piece, "<?xml "), strings.HasPrefix(piece, "</"), strings.TrimSpace(piece) == "":
			return piece
		case piece[0] == '<' && !strings.HasPrefix(piece, "<!") && !strings.HasPrefix(piece, "<?"):
			piece, property = screenTag(piece)
			return piece
		case plainProperty.MatchString(opened):
			return piece
		case opened == string(model.ConnectionString):
			return screenConnection(piece)
		default:
			return withhold(piece)
		}
	})
}

// screenTag also returns the name of the element, if its text comes next.
func screenTag(tag string) (screened, opened string) {
	screened = attribute.ReplaceAllStringFunc(tag, func(whole string) string {
		parts := attribute.FindStringSubmatch(whole)
		name, quote, value := parts[1], parts[3][:1], parts[3][1:len(parts[3])-1]
		if (name == "name" || name == "DTS:Name") && !strings.HasSuffix(tag, "/>") {
			opened = value
		}
		switch {
		// A property's description comes from its component's maker, and any other from a person.
		case plainAttribute.MatchString(name), name == "description" && strings.HasPrefix(tag, "<property"):
		case strings.HasSuffix(name, "ConnectionString"):
			value = screenConnection(value)
		default:
			value = withhold(value)
		}
		return name + parts[2] + quote + value + quote
	})
	return screened, opened
}

func screenConnection(text string) string {
	if plainConnection.MatchString(text) {
		return text
	}
	if size := packetSize.FindStringSubmatch(text); size != nil && !strings.ContainsAny(size[1], "\r\n") {
		return withhold(text) + ";" + size[1]
	}
	return withhold(text)
}

func withhold(text string) string { return lineOfText.ReplaceAllLiteralString(text, model.Withheld) }
