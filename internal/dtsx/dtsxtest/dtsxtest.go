// Package dtsxtest makes packages for tests from a few lines of XML.
//
// The reader asks for little: prefixes, collections such as <outputs>, refIds, lineage ids of output
// columns and anything that has a default can be left out. A whole flow is then:
//
//	<component name="Read" componentClassID="Microsoft.OLEDBSource">
//	  <property name="OpenRowset">Orders</property>
//	  <output refId="read"><outputColumn refId="id" name="Id" dataType="i4"/></output>
//	</component>
//	<component name="Write" componentClassID="Microsoft.OLEDBDestination">
//	  <property name="AccessMode">3</property>
//	  <input refId="write"><inputColumn lineageId="id"/></input>
//	</component>
//	<path startId="read" endId="write"/>
//
// The wrappers add no line, so the first line of the text given is line 1 of the package.
package dtsxtest

import (
	"testing"

	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
)

// PackageXML wraps tasks, connections and variables in a package of format 8.
func PackageXML(body string) string {
	return `<DTS:Executable xmlns:DTS="www.microsoft.com/SqlServer/Dts" DTS:ObjectName="Test">` +
		`<DTS:Property DTS:Name="PackageFormatVersion">8</DTS:Property>` + body + `</DTS:Executable>`
}

// FlowXML wraps components and paths in a Data Flow task, whose refId is Package\ and its name.
func FlowXML(name, body string) string {
	return `<DTS:Executable DTS:ObjectName="` + name + `"><DTS:ObjectData><pipeline>` + body + `</pipeline></DTS:ObjectData></DTS:Executable>`
}

// Package reads the package that PackageXML makes, as test.dtsx.
func Package(t testing.TB, body string) *model.Package {
	t.Helper()
	pkg, err := dtsx.Parse("test.dtsx", []byte(PackageXML(body)))
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

// Flow reads a package that has one Data Flow task, named Load.
func Flow(t testing.TB, body string) *model.Package {
	t.Helper()
	return Package(t, FlowXML("Load", body))
}
