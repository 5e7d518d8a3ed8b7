// Keeps uploads in the browser, so that they outlast a reload though the address cannot hold them.

import { fromBytes, keyAt } from "./upload.js";

/** @import {Upload} from "./upload.js" */

const KEPT_MS = 30 * 24 * 3600e3;

/** @type {Map<string, Upload>} all that this page has met, should the database fail */
const known = new Map();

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
 * Fails if the browser has no room, or stores nothing.
 * @param {Upload} upload
 */
export async function keep(upload) {
  known.set(upload.key, upload);
  const { key, bytes, name, isOnDisk } = upload;
  await transact((uploads) => uploads.put({ key, bytes, name, isOnDisk }));
}

/**
 * @param {string} key
 * @returns {Promise<Upload | undefined>}
 */
export async function recall(key) {
  const stored = !known.has(key) && (await transact((all) => all.get(key)).catch(() => {}));
  if (stored) known.set(key, { ...fromBytes(stored.bytes, stored.name, stored.isOnDisk), key });
  return known.get(key);
}

/** @param {string} key */
export function forget(key) {
  known.delete(key);
  transact((uploads) => uploads.delete(key)).catch(() => {});
}

export function forgetOldUploads() {
  const old = IDBKeyRange.upperBound(keyAt(Date.now() - KEPT_MS));
  transact((uploads) => uploads.delete(old)).catch(() => {});
}
