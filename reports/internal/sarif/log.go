package sarif

import "github.com/ssistune/ssistune/advisor/result"

// Log is a SARIF file. Its parts have the names that the standard gives them.
type Log struct {
	Schema  string `json:"$schema"`
	Version string `json:"version"`
	Runs    []run  `json:"runs"`
}

type run struct {
	Tool struct {
		Driver driver `json:"driver"`
	} `json:"tool"`
	Invocations []invocation `json:"invocations"`
	Results     []finding    `json:"results"`
}

type driver struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Rules   []rule `json:"rules"`
}

type rule struct {
	ID                   string  `json:"id"`
	ShortDescription     message `json:"shortDescription"`
	FullDescription      message `json:"fullDescription"`
	Help                 message `json:"help"`
	DefaultConfiguration struct {
		Level result.Severity `json:"level"`
	} `json:"defaultConfiguration"`
}

type invocation struct {
	ExecutionSuccessful        bool           `json:"executionSuccessful"`
	ToolExecutionNotifications []notification `json:"toolExecutionNotifications,omitempty"`
}

type notification struct {
	Level     result.Severity `json:"level"`
	Message   message         `json:"message"`
	Locations []location      `json:"locations,omitempty"`
}

// finding is what the standard calls a result.
type finding struct {
	RuleID    string `json:"ruleId"`
	RuleIndex int    `json:"ruleIndex"`
	notification
	PartialFingerprints struct {
		Object string `json:"ssistuneObject/v1"`
	} `json:"partialFingerprints"`
	Properties struct {
		Evidence result.Evidence `json:"evidence,omitempty"`
	} `json:"properties"`
}

type message struct {
	Text string `json:"text"`
}

type location struct {
	PhysicalLocation physicalLocation  `json:"physicalLocation,omitzero"`
	LogicalLocations []logicalLocation `json:"logicalLocations,omitempty"`
}

type physicalLocation struct {
	ArtifactLocation struct {
		URI       string `json:"uri"`
		URIBaseID string `json:"uriBaseId,omitempty"`
	} `json:"artifactLocation"`
	Region struct {
		StartLine int `json:"startLine"`
	} `json:"region,omitzero"`
}

type logicalLocation struct {
	Name               string `json:"name,omitempty"`
	FullyQualifiedName string `json:"fullyQualifiedName"`
}
