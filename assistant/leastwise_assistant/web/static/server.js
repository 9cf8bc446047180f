// Talking to the server. Turns go one at a time and in order, and each reply is announced as a "state" event.

import { say, settings } from "./dom.js";

export const events = new EventTarget();

let seen = 0; // the number of the last exchange that the page has
let queue = Promise.resolve();

// A secret of this browser's own making, by which the server knows its studies.
const bytes = crypto.getRandomValues(new Uint8Array(16));
localStorage.browser ??= Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

class Refusal extends Error {
  constructor(message, reason) {
    super(message);
    this.reason = reason;
  }
}

function announce(name, detail) {
  events.dispatchEvent(new CustomEvent(name, { detail }));
}

export function refuse(message) {
  announce("refusal", message);
}

async function request(path, query = {}, body = undefined) {
  const options = { method: body === undefined ? "GET" : "POST", headers: { "x-browser": localStorage.browser }, body };
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, options).catch(() => {
    throw new Refusal(say("offline"));
  });
  if (response.ok) return response;
  if (response.headers.get("content-type") !== "application/json") {
    throw new Refusal(say(response.status === 403 ? "token" : "failed"));
  }
  const { message, reason } = await response.json();
  throw new Refusal(message, reason);
}

// Null after a refusal, which the page has been told of.
async function answered(work) {
  try {
    return await work;
  } catch (fault) {
    if (!(fault instanceof Refusal)) throw fault;
    refuse(fault.message);
    if (["stale", "busy", "still_stopping"].includes(fault.reason)) catchUp();
    return null;
  }
}

export const get = (path, query) => answered(request(path, query).then((response) => response.json()));
export const stop = () => answered(request("stop", {}, ""));

// Resolves to whether the server took it.
function exchange(path, query, body) {
  const isOwn = body !== undefined;
  const send = async () => {
    announce("busy", isOwn);
    const state = await answered(request(path, { ...query, after: seen }, body).then((response) => response.json()));
    announce("idle");
    if (state?.exchanges.length) {
      seen = state.exchanges.at(-1).number;
      announce("state", { ...state, isOwn });
    }
    return state !== null;
  };
  queue = queue.then(send, send);
  return queue;
}

export const catchUp = () => exchange("state");

export async function act(gesture) {
  const body = new Blob([JSON.stringify(gesture)]);
  if (body.size <= settings.message_bytes) return exchange("turn", {}, body);
  refuse(say("long_message", { most: settings.message_bytes / 1e6 }));
  return false;
}

export function upload(file) {
  if (file.size > settings.upload_bytes) refuse(say("large_upload", { most: settings.upload_bytes / 1e6 }));
  else exchange("upload", { name: file.name }, file);
}

export async function download({ number, name }) {
  const response = await answered(request(`download/${number}`));
  if (!response) return;
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
