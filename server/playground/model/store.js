// Keeps uploads in the browser, so that they outlast a reload though the address cannot hold them.

import { fromBytes, keyAt } from "./upload.js";

/** @import {Upload} from "./upload.js" */

const DAY_MS = 24 * 3600e3;
/** An upload is deleted once it has gone unused for this long. */
const EXPIRY_MS = 30 * DAY_MS;

/** @type {Map<string, Upload>} all that this page has met, should the database fail */
const known = new Map();
/** @type {Map<string, number>} when the database was last told of each one's use */
const storedAt = new Map();

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("radiald");
    request.onupgradeneeded = () => request.result.createObjectStore("uploads", { keyPath: "key" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @template T
 * @param {(uploads: IDBObjectStore) => IDBRequest<T>} ask
 * @returns {Promise<T>}
 */
async function transact(ask) {
  const transaction = (await (database ??= openDatabase())).transaction("uploads", "readwrite");
  const request = ask(transaction.objectStore("uploads"));
  // At once, since a reload would abort it.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @param {Upload} upload */
export function isKnown({ key }) {
  return known.has(key);
}

/**
 * Stores an upload, or notes that it is still in use. Fails if the browser has no room.
 * @param {Upload} upload
 */
export async function keep(upload) {
  const { key, bytes, name, isOnDisk } = upload;
  const usedAt = Date.now();
  known.set(key, upload);
  if (usedAt - (storedAt.get(key) ?? 0) < DAY_MS) return;
  storedAt.set(key, usedAt);
  await transact((uploads) => uploads.put({ key, bytes, name, isOnDisk, usedAt }));
}

/**
 * @param {string} key
 * @returns {Promise<Upload | undefined>}
 */
export async function recall(key) {
  const stored = !known.has(key) && (await transact((all) => all.get(key)).catch(() => {}));
  if (stored) {
    known.set(key, { ...fromBytes(stored.bytes, stored.name, stored.isOnDisk), key });
    storedAt.set(key, stored.usedAt ?? 0);
  }
  return known.get(key);
}

/** @param {string} key */
export function forget(key) {
  known.delete(key);
  storedAt.delete(key);
  transact((uploads) => uploads.delete(key)).catch(() => {});
}

/** An upload with no time of use was last used when it was made, which its key tells. */
export async function forgetOldUploads() {
  const limit = Date.now() - EXPIRY_MS;
  const old = await transact((uploads) => uploads.getAllKeys(IDBKeyRange.upperBound(keyAt(limit))));
  for (const key of old) {
    const { usedAt = 0 } = (await transact((uploads) => uploads.get(key))) ?? {};
    if (usedAt < limit) forget(`${key}`);
  }
}
