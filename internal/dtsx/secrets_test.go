package dtsx_test

import (
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/dtsx/dtsxtest"
	"github.com/ssistune/ssistune/internal/dtsx/internal/xmltree"
)

func variable(name, value, expression string) string {
	return `<Variable ObjectName="` + name + `" EvaluateAsExpression="True" Expression="` + xmltree.Escape(expression) + `"><VariableValue DataType="8">` +
		xmltree.Escape(value) + `</VariableValue></Variable>`
}

func connection(kind, text, more string) string {
	return `<ConnectionManager ObjectName="C" CreationName="` + kind + `">` + more + `<ObjectData><ConnectionManager ConnectionString="` + xmltree.Escape(text) + `"/></ObjectData></ConnectionManager>`
}

func sqlTask(sql string) string {
	return task(`<SqlTaskData SqlStatementSource="` + xmltree.Escape(sql) + `"/>`)
}

func TestNoPasswordReachesTheModel(t *testing.T) {
	plain := variable("Word", "hunter2", "")
	for _, body := range []string{
		connection("OLEDB", `User ID=u;password = hunter2 ;Provider=P`, ""),
		connection("OLEDB", `Password="a;""hunter2";`, ""),
		connection("OLEDB", `Password='a;hunter2`, ""),
		connection("ODBC", `PWD={a;}}hunter2};`, ""),
		connection("ODBC", `Application Name=Select it;Jet OLEDB:Database Password=hunter2;`, ""),
		connection("OLEDB", `Extended Properties="DSN=d;PWD=hunter2";`, ""),
		connection("AzureStorage", `AccountName=n;AccountKey=hunter2==`, ""),
		connection("HTTP", `https://u:hunter2@host.invalid/a`, ""),
		connection("HTTP", `https://host.invalid/a?sv=1&sig=hunter2`, ""),
		connection("OLEDB", "", `<PropertyExpression Name="Password">"hunter2"</PropertyExpression>`),
		connection("OLEDB", "", `<PropertyExpression Name="Password">@[User::Word]</PropertyExpression>`) + plain,
		connection("OLEDB", "", `<PropertyExpression Name="ConnectionString">"User=" + @U + ";Pwd=" + @Word + ";"</PropertyExpression>`) + plain,
		connection("OLEDB", "", `<PropertyExpression Name="ConnectionString">"Password=" + (@Live ? "hunter2" : "x") + ";"</PropertyExpression>`),
		`<ConnectionManager CreationName="FTP"><ObjectData><ConnectionManager ServerPassword="hunter2"><Property Name="X" Sensitive="1">hunter2</Property></ConnectionManager></ObjectData></ConnectionManager>`,
		`<PackageParameter ObjectName="P" DataType="8" Sensitive="True"><Property Name="ParameterValue">hunter2</Property></PackageParameter>`,
		variable("db_Pass", "hunter2", `"hunter2"`),
		variable("Pwd", "", "@Word") + plain,
		variable("Pwd", "hunter2", "") + variable("Line", "login hunter2", `"login " + @[User::Pwd]`) + variable("More", "login hunter2!", `@Line + "!"`),
		variable("Text", `Server=s;Password=hunter2`, `"Server=s;Password=hunter2"`),
		variable("Text", `{"password": "hunter2"} <Password>hunter2</Password>`, ""),
		variable("Text", `sqlcmd -S s -U u -Phunter2`, ""),
		task(`<ExpressionTask Expression='@[User::Secret] = "hunter2"'/>`),
		task(`<ExecuteProcessData Arguments="-P hunter2"/>`),
		task(`<ExecuteProcessData Arguments="--password hunter2 /p:Password=hunter2"/>`),
		task(`<ExecuteProcessData Arguments="use x /user:u hunter2"/>`),
		`<Executable><PropertyExpression Name="Arguments">"go " + @Pwd</PropertyExpression><ObjectData><ExecuteProcessData Arguments="go hunter2"/></ObjectData></Executable>`,
		task(`<ExecutePackageTask><PackagePassword>hunter2</PackagePassword><ParameterAssignment><ParameterName>Password</ParameterName>`+
			`<BindedVariableOrParameterName>User::Word</BindedVariableOrParameterName></ParameterAssignment></ExecutePackageTask>`) + plain,
		task(`<ScriptProject><ProjectItem>Login("hunter2")</ProjectItem></ScriptProject>`),
		sqlTask(`CREATE LOGIN u WITH PASSWORD = N'it''s hunter2'`),
		sqlTask(`EXEC ('ALTER LOGIN u WITH PASSWORD = ''hunter2''')`),
		sqlTask(`DECLARE @pwd varchar(9) = 'hunter2'`),
		sqlTask(`CREATE USER u IDENTIFIED BY hunter2`),
		sqlTask(`SELECT * FROM OPENROWSET('P', 'Server=s;UID=u;PWD=hunter2;', 'SELECT 1')`),
		sqlTask(`SELECT * FROM OPENROWSET('P', 's';'u';'hunter2', 'SELECT 1')`),
		sqlTask(`EXEC sp_addlinkedsrvlogin 's', 'false', NULL, 'u', 'hunter2'`),
		dtsxtest.FlowXML("F", component("C", "Acme.Source", properties("ApiKey=hunter2"))),
		dtsxtest.FlowXML("F", component("C", "Microsoft.DerivedColumn", `<output><outputColumn name="Password">`+properties(`Expression="hunter2"`)+`</outputColumn></output>`)),
		`<Executable refId="A"/><Executable refId="B"/><PrecedenceConstraint From="A" To="B" EvalOp="1" Expression='@[User::Pwd] == "hunter2"'/>`,
	} {
		if strings.Contains(dump(dtsxtest.Package(t, body)), password) {
			t.Errorf("the password is kept from %s", body)
		}
	}
}

func TestSQLThatOnlyNamesAPasswordIsKept(t *testing.T) {
	for _, sql := range []string{
		"UPDATE Users SET Password = ?, Token=@t WHERE Id = ?",
		"SELECT PasswordHash, 'x' FROM a JOIN b ON a.Password = b.Password WHERE a.Pwd = ''",
		"SELECT a -p FROM t",
	} {
		same(t, "SQL", dtsxtest.Package(t, sqlTask(sql)).Tasks[0].ExecuteSQL.SQL, sql)
	}
}

func TestTheRestOfAConnectionStringIsKept(t *testing.T) {
	c := dtsxtest.Package(t, connection("ODBC", `Driver={SQL Server};Pwd={a;b};Server=s;Encrypt=no;Packet Size=512`, "")).Connections[0]
	same(t, "text", c.ConnectionString, `Driver={SQL Server};Pwd=<withheld>;Server=s;Encrypt=no;Packet Size=512`)
	same(t, "it is SQL Server", c.IsSQLServer(), true)
}
