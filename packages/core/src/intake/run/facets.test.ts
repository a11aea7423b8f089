import { expect, it } from "vitest";
import { signatureOf } from "./facets.js";

it.each([
  ['529 {"type":"error","error":{"message":"Overloaded"},"request_id":"req_1"}', "529 Overloaded"],
  ["Error code: 429 - {'error': {'message': 'Slow down'}}", "Error code: 429 - Slow down"],
  [
    "401 Incorrect API key provided: sk-proj-abCD******wXyZ.",
    "401 Incorrect API key provided: <secret>.",
  ],
  ["Refused Bearer abcdefGHIJKlmnop", "Refused Bearer <secret>"],
  ["Bad login, password=hunter", "Bad login, password=<secret>"],
  ["User Ana Müller not found", "User <n> not found"],
  ["User Not Found", "User Not Found"],
  ["Reservation ZFAQYX not found", "Reservation <n> not found"],
  ["Reservation ZFAQ4X not found", "Reservation <n> not found"],
  ["412 not found", "<n> not found"],
  ["No mailbox josé@exämple.de", "No mailbox <email>"],
  ["Cannot open C:\\Users\\ann\\tax.txt", "Cannot open <path>"],
  ["ENOTFOUND db.acme.co.uk", "ENOTFOUND <host>"],
  ['Cannot parse "a letter that was cut', "Cannot parse <value>"],
  ["Unknown ids [a1, b2, c3]", "Unknown ids [<n>]"],
  ['{"status":"failed"}', "failed"],
  ["Error:\nconnection refused", "connection refused"],
])("the signature of %j is %j", (error, signature) => {
  expect(signatureOf(error)).toBe(signature);
});
