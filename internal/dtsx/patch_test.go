package dtsx_test

import (
	"archive/zip"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/dtsx/dtsxtest"
	"github.com/ssistune/ssistune/internal/model"
)

const (
	bake = `Package\Each\Bake`
	shop = "Package.ConnectionManagers[Shop]"
)

func set(object model.RefID, property model.PropertyName, value dtsx.Value) dtsx.Edit {
	return dtsx.Edit{Object: object, Property: property, Value: value}
}

func packetSize(connection model.RefID, size int) dtsx.Edit {
	return dtsx.Edit{Object: connection, Property: model.ConnectionString, Keyword: dtsx.PacketSize, Value: dtsx.Int(size)}
}

func TestAnEditChangesOnlyItsOwnBytes(t *testing.T) {
	yes := dtsx.Bool(true)
	for _, test := range []struct {
		format   string
		edit     dtsx.Edit
		from, to string
	}{
		{"8", set(bake, model.DefaultBufferSize, dtsx.Int(7)), `'3145728'`, `'7'`},
		{"8", set(bake, model.AutoAdjustBufferSize, yes), `version="1">`, `version="1" autoAdjustBufferSize="true">`},
		{"8", set(bake, model.BLOBTempStoragePath, dtsx.Text(`E:\ä&"`)), `version="1">`, `version="1" BLOBTempStoragePath="E:\ä&amp;&quot;">`},
		{"8", set(bake, model.DelayValidation, yes), `"Bake">`, `"Bake" DTS:DelayValidation="True">`},
		{"8", set(`Package\Ring`, model.Disable, dtsx.Bool(false)), `Disabled="True"`, `Disabled="False"`},
		{"8", set(bake+`\Write`, model.AccessMode, dtsx.Int(0)), `"AccessMode">3`, `"AccessMode">0`},
		{"8", set("read", model.IsSorted, yes), `name="Rows">`, `name="Rows" isSorted="true">`},
		{"8", set("id", model.SortKeyPosition, dtsx.Int(-1)), `name="Id" />`, `name="Id" sortKeyPosition="-1" />`},
		{"8", set(shop, model.RetainSameConnection, yes), `Data=True" />`, `Data=True" DTS:Retain="True" />`},
		{"8", packetSize(shop, 16383), `Data=True"`, `Data=True;Packet Size=16383"`},
		{"2", packetSize("Package.ConnectionManagers[Garden]", 32767), `Size=4096;`, `Size=32767;`},
		{"2", set("Package", "SaveCheckpoints", dtsx.Bool(false)), `"SaveCheckpoints">-1`, `"SaveCheckpoints">0`},
		{"2", set("Package", model.DelayValidation, yes), `Version">2</DTS:Property>`, `Version">2</DTS:Property><DTS:Property DTS:Name="DelayValidation">-1</DTS:Property>`},
		{"2", set(`Package\Load`, model.RunInOptimizedMode, dtsx.Bool(false)), `Mode="true"`, `Mode="false"`},
		{"2", set(`Package\Load\Write`, model.FastLoadOptions, dtsx.Text("TABLOCK")), `"FastLoadOptions"/>`, `"FastLoadOptions">TABLOCK</property>`},
		{"2", set(`Package\Load\Read.Outputs[Rows].Columns[Height]`, model.FastParse, yes), `ColumnId="6"/>`,
			`ColumnId="6"><properties><property id="23" dataType="System.Boolean" name="FastParse">true</property></properties></outputColumn>`},
	} {
		text := fixture("format" + test.format + ".dtsx")
		before, _, _ := strings.Cut(text, test.from)
		for name, save := range savings {
			got, changes, err := dtsx.Patch("test.dtsx", []byte(save(text)), []dtsx.Edit{test.edit})
			if err != nil || len(changes) != 1 || string(got) != save(strings.Replace(text, test.from, test.to, 1)) {
				t.Fatalf("%s, %s: the file is not as expected, after %v (%v)", test.to, name, changes, err)
			}
			same(t, "line of "+test.to, changes[0].Line, 1+strings.Count(before, "\n"))
		}
	}
}

func TestChangesShowOnlyTheProperty(t *testing.T) {
	_, changes, _ := dtsx.Patch("test.dtsx", []byte(fixture("format2.dtsx")), []dtsx.Edit{
		packetSize("Package.ConnectionManagers[Garden]", 512), set(`Package\Load\Write`, model.AccessMode, dtsx.Int(3)),
		set(`Package\Load`, model.EngineThreads, dtsx.Int(4)), set(`Package\Load`, model.DefaultBufferMaxRows, dtsx.Int(10000)),
	})
	var got []string
	for _, c := range changes {
		got = append(got, c.Old, c.New)
	}
	same(t, "old and new", got, []string{
		"Packet Size=4096", "Packet Size=512", `<property name="AccessMode">0</property>`, `<property name="AccessMode">3</property>`, "", `engineThreads="4"`,
	})
}

func TestSeveralPropertiesAreInsertedIntoOneObject(t *testing.T) {
	text := dtsxtest.PackageXML(dtsxtest.FlowXML("F", `<component refId="it" componentClassID="Microsoft.OLEDBDestination"/>`))
	got, _, _ := dtsx.Patch("test.dtsx", []byte(text), []dtsx.Edit{
		set("it", model.AccessMode, dtsx.Int(dtsx.FastLoadMode)), set("it", model.FastLoadMaxInsertCommitSize, dtsx.Int(9)), set("it", model.FastLoadMaxInsertCommitSize, dtsx.Int(9)),
	})
	same(t, "spec", parse(t, string(got)).Tasks[0].DataFlow.Components[0].Spec, model.Spec(model.DatabaseDestination{Adapter: model.OLEDB, FastLoad: true, MaxInsertCommitSize: 9}))
	same(t, "collections", strings.Count(string(got), "<properties>"), 1)
}

func TestUnsoundEditsAreRefused(t *testing.T) {
	one, yes := dtsx.Int(1), dtsx.Bool(true)
	for want, edits := range map[string][]dtsx.Edit{
		"8: 0 objects have the refId Gone":    {set("Gone", model.EngineThreads, one)},
		"8: gets its value at run time":       {set(bake+`\Read`, model.SQLCommand, dtsx.Text("Q"))},
		"8: CacheType: it has no such":        {set(bake+`\Write`, model.CacheType, one)},
		"8: EngineThreads: it has no such":    {set(`Package\Ring`, model.EngineThreads, one)},
		"8: lineageId: it has no such":        {set("id", "lineageId", one)},
		"8: FastParse: it has no such":        {set("id", model.FastParse, yes)},
		"8: must be a whole number":           {set(bake, model.EngineThreads, yes)},
		"8: must be from 1":                   {set(bake, model.EngineThreads, dtsx.Int(0))},
		"8: AccessMode is not from 0 to 4":    {set(bake+`\Write`, model.AccessMode, dtsx.Int(9))},
		"8: different values":                 {set(bake, model.EngineThreads, one), set(bake, "enginethreads", dtsx.Int(2))},
		"8: is edited by a keyword":           {set(shop, model.ConnectionString, dtsx.Text(""))},
		"8: secrets are not edited":           {{Object: shop, Property: model.ConnectionString, Keyword: "Password", Value: one}},
		"2: only from 2016":                   {set(`Package\Load`, model.AutoAdjustBufferSize, yes)},
		"2: at most 100 MB":                   {set(`Package\Load`, model.DefaultBufferSize, dtsx.Int(200<<20))},
		"2: does not allow it on DT_WSTR":     {set(`Package\Load\Read.Outputs[Rows].Columns[Name]`, model.FastParse, yes)},
		"2: a synchronous output":             {set(`Package\Load\Grow.Outputs[Out]`, model.IsSorted, yes)},
		"2: only those of OLE DB and ADO.NET": {packetSize("Package.ConnectionManagers[Plants]", 512)},
	} {
		format, message, _ := strings.Cut(want, ": ")
		_, _, err := dtsx.Patch("test.dtsx", []byte(fixture("format"+format+".dtsx")), edits)
		wantError(t, err, message)
	}
}

func TestSignedFilesAreRefused(t *testing.T) {
	archive := files{"p.dtsx": dtsxtest.PackageXML(""), "package/services/digital-signature/origin.psdsor": ""}
	for path, text := range (files{"p.dtsx": dtsxtest.PackageXML("<Signature/>"), "p.ispac": archive.zipped()}) {
		edit := dtsx.Edit{Entry: "p.dtsx", Object: "Package", Property: model.MaxConcurrentExecutables, Value: dtsx.Int(2)}
		if _, _, err := dtsx.Patch(path, []byte(text), []dtsx.Edit{edit}); !errors.Is(err, dtsx.ErrSigned) {
			t.Errorf("%s: the error is %v", path, err)
		}
	}
}

func TestAnArchiveKeepsItsOtherEntries(t *testing.T) {
	want, edit := bakeryArchive(), packetSize("Project.ConnectionManagers[Till]", 512)
	edit.Entry = "Till.conmgr"
	patched, _, err := dtsx.Patch("b.ispac", []byte(want.zipped()), []dtsx.Edit{edit})
	if err != nil {
		t.Fatal(err)
	}
	got := files{}
	for _, entry := range must(zip.NewReader(strings.NewReader(string(patched)), int64(len(patched)))).File {
		got[entry.Name] = string(must(io.ReadAll(must(entry.Open()))))
	}
	want["Till.conmgr"] = strings.Replace(tillConnection, "till.invalid;", "till.invalid;Packet Size=512;", 1)
	same(t, "entries", got, want)
}
