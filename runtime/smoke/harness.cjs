// Carries out assay's orders, in a realm or in an Extension Host.
"use strict";
/** @import { Order, Platform } from "./protocol.js" */

const { Activation } = require("./activation.cjs");
const { Extension } = require("./subject.cjs");

/** @param {Platform} platform @returns {(order: Order) => Promise<void>} takes them in turn */
function createHarness(platform) {
  /** @type {InstanceType<typeof Activation> | undefined} */
  let activation;
  let last = Promise.resolve();

  /** @param {Order} order */
  async function obey(order) {
    if (order.type === "inspect") {
      platform.send(new Extension(platform, order).inspection());
    } else if (order.type === "load") {
      activation = new Activation(platform, order);
      await activation.activate();
    } else if (order.type === "call") {
      await activation?.call(order.hook, order.inputs);
    } else if (order.type === "invoke") {
      await activation?.invoke(order.hook, order.value);
    } else if (order.type === "panel") {
      await activation?.hearPanel(order.order);
    } else {
      await activation?.deactivate();
    }
  }

  /** @param {unknown} error */
  function giveUp(error) {
    platform.send({ type: "broken", message: `${error}\n${Object(error).stack ?? ""}` });
  }

  return (order) => (last = last.then(() => obey(order)).catch(giveUp));
}

module.exports = { createHarness };
