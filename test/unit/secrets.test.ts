import { expect, test } from "vitest";
import { printJson } from "../../shared/model/json.ts";
import { MASKABLE, maskFields, maskRaw, maskText } from "../../shared/secrets/mask.ts";
import { assistant, chattyDatabase, toolCall, user } from "../support/database.ts";
import { fileWith, open } from "../support/engine.ts";
import { tallow, tallowSession } from "../support/logs.ts";

const SECRET = "EXAMPLE0not0real0value0123456789abcd";

const LEAKS = [
  'curl -H "Authorization: Bearer §" https://example.com',
  "authorization: Basic §",
  "sent bearer § again",
  "GITHUB_TOKEN=§ npm publish",
  "export DB_PASSWORD='a § b'",
  "x-api-key: §",
  "line one\nOPENAI_KEY=§",
  "postgres://admin:§@db:5432/shop",
  "https://example.com/v1?access_token=§&page=2",
  "deploy --token § --force",
  "curl -s -u admin:§ https://example.com",
  '{"client_secret":"§","n":1}',
  '{"credentials":{"user":"u","value":"§"}}',
  'Config { api_key: Some("§"), port: 1 }',
  "Cookie: a=1; session=§",
  "key sk-ant-§ was refused",
  "GITHUB_TOKEN_CI=§ stripe_key=x",
  "stripe_key=§",
  "git clone https://§@example.com/a.git",
  "postgres://admin:a/§@db/shop",
  "aws configure set aws_secret_access_key §",
  "mysql -u root -p§ shop",
  "docker login -u me -p § example.com",
  'password: Secret("§")',
  'env: [("API_KEY", "§")]',
  "password: |\n  §",
  "<password>§</password>",
  "ghp_§",
  "\x1b[3mapi_key\x1b[0m\x1b[2m=\x1b[0m§",
  "-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----",
  "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.§",
].map((text) => text.replace("§", SECRET));

test.each(LEAKS)("%j is masked as text, and within JSON at any depth", (text) => {
  for (const spelled of [text, JSON.stringify({ text }), JSON.stringify({ input: JSON.stringify({ text }) })]) {
    expect(spelled.startsWith("{") ? maskRaw(spelled, JSON.parse(spelled)) : maskText(spelled)).not.toContain(SECRET);
  }
});

test.each([
  "maxTokens=200 inputTokens: 1200 total_tokens=5 token: 17",
  '{"modelKey":"fast","promptHash":"33f1bfcd071ca884","firstPlanningTokenMs":645,"tokens":{"input":3}}',
  "toolCallId=toolu_01s1xIz3VHrx7sSzYl8dxx5w conv_id=c42b7170-902a-474f-91fa-2ac0079dd25a",
  "app::auth: login failed at src/auth.ts:12, invalid token: expired",
  'Bearer authentication needs a unique "key" prop; PWD=/home/dev; apiKey=[REDACTED]',
  "const token = await getToken(); password: string; Missing credentials: please log in",
  'grep -n "api_key=" src/a.py && open http://localhost:3000?email=a@b.co',
  '{"maxTokens":"auto","secretsScanned":14,"credentialsProvider":"env"}',
  "https://example.com:8080/a@b task-runner-for-the-whole-repository",
])("%j has no secret", (text) => expect(maskText(text)).toBe(text));

test("fields are masked by their names, and the raw text with them", () => {
  const fields = {
    password: 123_456,
    headers: [{ name: "Authorization", value: SECRET }],
    argv: ["--api-key", `${SECRET}2`],
    maxTokens: 9,
    ok: true,
  };
  expect(maskFields(fields)).toEqual({
    password: "[hidden]",
    headers: [{ name: "Authorization", value: "[hidden]" }],
    argv: ["--api-key", "[hidden]"],
    maxTokens: 9,
    ok: true,
  });
  expect(maskRaw(JSON.stringify(fields), fields)).not.toMatch(/EXAMPLE|123456/);
});

test("hostile text takes time in proportion to its length", () => {
  for (const unit of ["token", "token=", 'token:"', "token:[", "://a:", "Bearer ", "eyJ", "curl ", "\\", "sk-"]) {
    expect(maskText(unit.repeat(100_000)).length).toBeGreaterThan(0);
  }
});

test("nothing that the engine hands out holds a secret until the user reveals it", async () => {
  const leak = `API_TOKEN=${SECRET}`;
  const app = chattyDatabase();
  app.save(
    leak,
    [user(leak), assistant(`${"x".repeat(585)} ghp_${SECRET}`)],
    [null, { items: [toolCall(leak, { apiKey: SECRET }, { output: leak, text_before: leak })] }],
  );
  app.save("torn", `[{"role":"user","content":"${leak}`);
  const log = fileWith(
    `${leak}\n${tallowSession(leak, leak)}${tallow("tool/call", { toolCallId: "1", name: leak, args: { pwd: SECRET } })}${tallow(`x/${leak}`)}`,
  );
  for (const source of [await open(app.path), await open(log)]) {
    const { session, id } = source;
    const everything = () => {
      const conversations = session.conversations(id, 0, 10).items;
      const steps = conversations.flatMap(({ ref }) =>
        [...session.trace(ref).steps].map((step) => session.step({ ...ref, step }, true)),
      );
      return printJson([
        session.sources(),
        conversations,
        steps,
        conversations.map(({ ref }) => session.messages(ref, 0, 10)),
        source.rows().map(({ ref }) => session.event(ref, true)),
      ]);
    };
    expect(everything()).not.toContain("EXAMPLE");
    expect((await source.lines(SECRET)).length).toBeGreaterThan(1);
    session.revealSecrets(true);
    expect(everything()).toContain(SECRET);
    expect(everything()).not.toContain("[hidden]");
  }
  app.database.close();
});

test.each(LEAKS)("a record with %j can be told from its text to need masking", (text) => {
  const spelled = text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  for (const raw of [text, printJson({ text }), printJson({ text }).replaceAll("/", "\\/"), `{"text":"${spelled}"}`])
    expect(raw).toMatch(MASKABLE);
});
