//! Calls.

use super::Emitter;
use super::abi::parameter_list;
use crate::analysis::Ranges;
use crate::error::{Construct, Result};
use crate::ir::{Call, Callee, Operand, SymbolKind, Value};

impl<'a> Emitter<'_, 'a> {
    pub fn call(&mut self, call: &Call<'a>, ranges: Option<&Ranges>) -> Result<String> {
        match &call.callee {
            Callee::Intrinsic(name) => self.intrinsic(name, call, ranges),
            Callee::Asm { template, constraints } => self.inline_asm(template, constraints, call),
            Callee::Function(function) => self.function_call(function, call),
        }
    }

    fn function_call(&mut self, function: &Operand<'a>, call: &Call<'a>) -> Result<String> {
        let mut result = self.passed_type(&call.result, call.result_attributes)?;
        let mut types = self.parameter_types(&call.arguments)?;
        let values = call.arguments.iter().map(|argument| self.operand(&argument.operand));
        let mut values = values.collect::<Result<Vec<_>>>()?;

        if let Some(name) = self.direct_callee(function, call)? {
            return Ok(format!("{name}({})", values.join(", ")));
        }
        let mut destination = String::new();
        if let Some(returned) = self.returned_struct(&call.arguments) {
            types.remove(0);
            destination = format!("*({returned} *){} = ", values.remove(0));
            result = returned;
        }
        let (pointer, types) = (self.operand(function)?, parameter_list(&types));
        Ok(format!("{destination}(({result} (*)({types})){pointer})({})", values.join(", ")))
    }

    /// The C name of `function`, if it is a function whose prototype fits the call.
    fn direct_callee(&mut self, function: &Operand<'a>, call: &Call<'a>) -> Result<Option<String>> {
        let Value::Global(name) = function.value else { return Ok(None) };
        let symbol = self.module.resolve(name)?;
        if symbol.kind != SymbolKind::Function {
            return Ok(None);
        }
        // A signature that cannot be read is reported against the function that has it.
        let Ok(signature) = self.module.signature(&symbol) else {
            return Ok(Some(self.name(&symbol).c));
        };
        if signature.is_interrupt_handler() {
            return Err(Construct::InterruptHandler);
        }
        let parameters = signature.parameters.iter().map(|parameter| &parameter.operand.ty);
        let fits = signature.result == call.result
            && parameters.eq(call.arguments.iter().map(|argument| &argument.operand.ty));
        Ok(fits.then(|| self.name(&symbol).c))
    }
}
